-- What grows and lies in the meadows.

local plants = require "loam.plants"
local rocks = require "loam.rocks"
local terrain = require "loam.terrain"
local trees = require "loam.trees"

loam.model("oak", trees.oak {})
loam.model("old_oak", trees.oak { height = 11, leaves = "#4a8a34", seed = 2 })
loam.model("birch", trees.birch {})
loam.model("pine", trees.pine {})
loam.model("bush", trees.bush {})
loam.model("boulder", rocks.boulder {})
loam.model("grass", plants.grass {})
loam.model("reeds", plants.reeds {})
loam.model("daisies", plants.flowers {})
loam.model("poppies", plants.flowers { color = "#e8452f", heart = "#30201c", seed = 2 })
loam.model("bluebells", plants.flowers { color = "#8478e6", seed = 3 })

-- `where` is the share of places taken, so a mask of patches gives groves and drifts. The view from the start is kept.
local clearing = terrain.distance_to(0, -25):below(45)
local copses = terrain.patches("copses", { scale = 110, cover = 0.25 }) * 0.85 + 0.15 - clearing
loam.scatter("oaks", {
  model = { "oak", "oak", "old_oak", "birch" }, spacing = 5.5, biome = "woodland", on = "turf",
  size = { 0.7, 1.25 }, avoid = { trails = 3, rivers = 26 }, sway = 0.3, solid = true,
})
loam.scatter("lone_trees", {
  model = { "old_oak", "oak", "birch" }, spacing = 17, where = copses, biome = "meadow", on = "turf",
  size = { 0.8, 1.3 }, avoid = { trails = 3, rivers = 3 }, sway = 0.3, solid = true,
})
loam.scatter("pines", {
  model = "pine", spacing = 6, where = terrain.patches("pines", { scale = 260, cover = 0.75 }),
  biome = "highlands", on = "turf", size = { 0.7, 1.35 }, sway = 0.15, solid = true,
})
loam.scatter("bushes", {
  model = "bush", spacing = 5, where = terrain.patches("thickets", { scale = 60, cover = 0.15 }) * 0.7 - clearing,
  on = "turf", size = { 0.6, 1.4 }, avoid = { trails = 1.5 }, sway = 0.3, view = 400,
})
loam.scatter("boulders", {
  model = "boulder", spacing = 11, where = terrain.patches("stones", { scale = 90, cover = 0.2 }) * 0.7 + 0.04,
  slope = { 0, 40 }, size = { 0.4, 1.6 }, align = 0.7, avoid = { trails = 2 }, solid = true,
})
loam.scatter("reeds", {
  model = "reeds", spacing = 1, where = terrain.patches("reeds", { scale = 30 }) * loam.get("rivers"):below(14),
  altitude = { -0.7, 0.5 }, water = { 0, 0.7 }, size = { 0.7, 1.2 }, sway = 1, view = 120,
})
loam.scatter("grass", {
  model = "grass", spacing = 0.62, where = terrain.patches("grass", { scale = 16, cover = 0.75, soft = 0.9 }),
  on = "turf", size = { 0.6, 1.3 }, align = 0.5, sway = 1, view = 64,
})
for _, flower in ipairs { "daisies", "poppies", "bluebells" } do
  loam.scatter(flower, {
    model = flower, spacing = 1, where = terrain.patches(flower, { scale = 26, cover = 0.16 }) * 0.7,
    biome = "meadow", on = "turf", size = { 0.8, 1.1 }, sway = 1, view = 100,
  })
end
