-- A mod describes a world. Change a number, save, and the land changes round you.

loam.world { sea_level = 0 }

-- A setting is a number with a slider in the window.
local relief = loam.setting("relief", { default = 30, min = 0, max = 100, description = "Height of the hills" })

-- A noise is a field: it has a value from -1 to 1 at every place. `scale` is about the size of a hill, in metres.
local hills = loam.noise2("hills", { scale = 400, octaves = 5 })

-- Layers add up to the shape of the land.
loam.layer("hills", { height = 12 + hills * relief })

-- The first material is what the ground is made of.
loam.material("rock", { color = "#8a857e" })
loam.material("turf", { color = { palette = { "#4f8f35", "#86b545" } } })

-- Paints cover it, and the last that matches wins. `sand` comes from the mod `base`.
loam.paint("turf", { material = "turf", depth = { 0, 2 }, slope = { 0, 40 } })
loam.paint("beach", { material = "sand", depth = { 0, 3 }, altitude = { -math.huge, 1 } })
