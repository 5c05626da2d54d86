-- Green islands adrift in the sky.

local plants = require "loam.plants"
local rocks = require "loam.rocks"
local terrain = require "loam.terrain"
local trees = require "loam.trees"

local size = loam.setting("size", { default = 1, min = 0.4, max = 1.2, description = "Width of the islands" })
local spread = loam.setting("spread", { default = 130, min = 0, max = 200, description = "How far they rise and sink" })

loam.world { ground = false, altitude = { -128, 400 }, sky = { hour = 15, color = "#4f9be8", fog = 0.9 } }
loam.world { view = 8000, render_view = 2000, sky = { clouds = 0.6, cloud_height = -1250 } }

local shore = loam.noise2("shore", { scale = 70, octaves = 3 })
local hills = loam.noise2("hills", { scale = 90, octaves = 2 })
local roots = loam.noise2("roots", { scale = 34, octaves = 2, fractal = "ridged" })

-- An island is the rock between a gentle top and a jagged keel, which meet at its rim.
local function island(name, distance, radius, level)
  local inside = 1 - distance / (radius * size) + shore * 0.22
  local top = level + inside:clamp(0, 0.7) * radius * (0.1 + hills * 0.09)
  local taper = inside:curve { { -0.3, -2 }, { 0, 0 }, { 0.08, 0.16 }, { 0.5, 0.5 }, { 1, 1.15 } }
  local keel = level - taper * radius * (0.9 + roots * 0.3)
  loam.layer(name, { fill = (top - loam.altitude):min((loam.altitude - keel) * 0.4) })
end

-- Each site holds one island, and its `random` picks the size and the height.
local from_home = terrain.distance_to(-40, -110)
local function archipelago(name, spacing)
  local sites = loam.sites(name, { spacing = spacing, where = from_home:above(130 + spacing * 0.3) })
  local level = 130 + (sites.random * 17 % 1 - 0.5) * 2 * spread
  island(name, sites.distance, spacing * (0.2 + sites.random * 0.14), level)
end

island("home", terrain.distance_to(6, 29), 42, 185)
island("neighbour", terrain.distance_to(-60, -175), 70, 168)
archipelago("isles", 340)
archipelago("skerries", 150)

local mottle = terrain.patches("mottle", { scale = 60, soft = 1.4 })
local beds = { "#8f8496", "#b3a294", "#9b8c8a", "#d2bd9f" }
loam.material("rock", { color = { palette = beds, by = terrain.strata("beds", { thickness = 18 }) } })
loam.material("soil", { color = "#8a6644" })
loam.material("turf", { color = { palette = { "#4c9440", "#8cb84c" }, by = mottle } })

loam.paint("soil", { material = "soil", depth = { 0, 3 }, slope = { 0, 100 } })
loam.paint("turf", { material = "turf", depth = { 0, 1.5 }, slope = { 0, 60 } })

loam.model("cherry", trees.oak { height = 8, leaves = "#f0a6c2", bark = "#5a4038" })
loam.model("oak", trees.oak { leaves = "#56a23e", seed = 2 })
loam.model("birch", trees.birch {})
loam.model("grass", plants.grass { color = "#78b446" })
loam.model("flowers", plants.flowers { color = "#ffd9e8" })
loam.model("crystals", rocks.crystals { size = 4, color = "#7fe0f0" })

-- `"floors"` reaches the islands that lie under others, which the default, `"top"`, does not.
local groves = terrain.patches("groves", { scale = 80, cover = 0.6 }) * terrain.distance_to(0, -8):above(13)
loam.scatter("trees", {
  model = { "cherry", "cherry", "oak", "oak", "birch" }, spacing = 6.5, where = groves, slope = { 0, 25 },
  size = { 0.7, 1.3 }, sway = 0.3, solid = true,
})
loam.scatter("grass", { model = "grass", spacing = 0.7, where = mottle + 0.3, surface = "floors", sway = 1 })
loam.scatter("flowers", { model = "flowers", spacing = 1.3, where = 1.1 - mottle, surface = "floors", sway = 1 })
loam.scatter("crystals", {
  model = "crystals", spacing = 12, where = 0.5, surface = "ceilings", align = 1, size = { 0.6, 1.6 }, view = 500,
})
