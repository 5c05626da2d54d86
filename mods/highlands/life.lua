-- What grows and lies in the highlands. It reads the fields that `init.lua` and its erosion have published.

local plants = require "loam.plants"
local rocks = require "loam.rocks"
local terrain = require "loam.terrain"
local trees = require "loam.trees"

local wooded = loam.setting("woods", { default = 0.5, min = 0, max = 1, description = "Share of land under trees" })

loam.model("oak", trees.oak {})
loam.model("birch", trees.birch {})
loam.model("alder", trees.oak { height = 8, leaves = "#3f7f38", seed = 3 })
loam.model("pine", trees.pine {})
loam.model("bush", trees.bush {})
loam.model("boulder", rocks.boulder {})
loam.model("grass", plants.grass {})
loam.model("daisies", plants.flowers {})
loam.model("gentians", plants.flowers { color = "#5a6fe0", seed = 3 })

-- Woods like wet ground and shady slopes. They end at the tree line, and leave the valleys' floors as meadow.
local height = loam.get("height")
local chance = loam.noise2("woods", { scale = 420, octaves = 3 })
local damp = loam.get("land_wetness") + loam.get("shade") * 0.4 + chance * 0.3
local off_floor = loam.get("land_above_river"):above(6, 5)
local woods = loam.field("woods", damp:above(0.9 - wooded, 0.1) * height:below(0.68, 0.14) * off_floor)
local lowland = height:below(0.27, 0.2)

loam.scatter("oaks", {
  model = { "oak", "oak", "birch" }, spacing = 6, where = woods * lowland, on = "turf",
  size = { 0.7, 1.25 }, sway = 0.3, solid = true,
})
loam.scatter("pines", {
  model = "pine", spacing = 6, where = woods * (1 - lowland), on = "turf",
  size = { 0.7, 1.35 }, sway = 0.15, solid = true,
})
loam.scatter("alders", {
  model = { "alder", "birch" }, spacing = 8, on = "turf", size = { 0.7, 1.2 }, sway = 0.3, solid = true,
  where = loam.get("streams"):below(26, 12) * terrain.patches("alders", { scale = 90, cover = 0.4 })
    * height:below(0.6),
  avoid = { streams = 2 },
})
loam.scatter("bushes", {
  model = "bush", spacing = 5, where = terrain.patches("thickets", { scale = 60, cover = 0.12 }) * 0.6,
  on = "turf", size = { 0.6, 1.4 }, sway = 0.3, view = 400,
})
loam.scatter("boulders", {
  model = "boulder", spacing = 11,
  where = terrain.patches("stones", { scale = 90, cover = 0.2 }) * height:clamp(0.1, 0.8),
  slope = { 0, 40 }, size = { 0.4, 1.8 }, align = 0.7, solid = true, view = 600,
})
loam.scatter("grass", {
  model = "grass", spacing = 0.62, where = terrain.patches("grass", { scale = 16, cover = 0.75, soft = 0.9 }),
  on = "turf", size = { 0.6, 1.3 }, align = 0.5, sway = 1, view = 64,
})
for _, flower in ipairs { "daisies", "gentians" } do
  loam.scatter(flower, {
    model = flower, spacing = 1, where = terrain.patches(flower, { scale = 26, cover = 0.16 }) * 0.7 * (1 - woods),
    on = "turf", size = { 0.8, 1.1 }, sway = 1, view = 100,
  })
end
