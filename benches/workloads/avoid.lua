-- Benchmark world: load it after plain.lua. Each of 15 scatter rules avoids all those before it.
local avoiding = loam.setting("avoiding", { default = true })
loam.model("oak", require("loam.trees").oak {})
for i = 1, 15 do
  local avoid = {}
  for earlier = 1, avoiding and i - 1 or 0 do avoid["oaks" .. earlier] = 4 end
  loam.scatter("oaks" .. i, { model = "oak", spacing = 12, avoid = avoid, where = 0.5 })
end
