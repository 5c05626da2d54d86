-- A ruinous addition to plain.lua: a slip in `spacing` asks for 36 oaks to the square metre, out to 2 km.
loam.model("oak", require("loam.trees").oak {})
loam.scatter("oaks", { model = "oak", spacing = 0.1, view = 2000 })
