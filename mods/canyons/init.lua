-- Red mesas, and rivers at the foot of stepped gorges.

local plants = require "loam.plants"
local rocks = require "loam.rocks"
local terrain = require "loam.terrain"
local trees = require "loam.trees"

local depth = loam.setting("depth", { default = 110, min = 20, max = 300, description = "Depth of the gorges" })
local width = loam.setting("width", { default = 190, min = 80, max = 220, description = "From river to rim" })
local mesas = loam.setting("mesas", { default = 120, min = 0, max = 300, description = "Height of the mesas" })

loam.world { sea_level = 0, sky = { hour = 14, color = "#4f93d6", fog = 0.8 } }
loam.world { view = 24000, render_view = 2000 }

-- The gorges follow the places where `course` is 0. Near home it is drawn by hand, to wind away from under the start.
local from_home = terrain.distance_to(0, 0)
local drawn = (loam.x - (loam.z / 130 + 2.1):sin() * 130 + (loam.z + 330):max(0) * 0.6 + 50) / 1500
local wild = loam.noise2("course", { scale = 1700 }) + loam.noise2("bends", { scale = 450 }) * 0.09
local course = loam.mix(wild, drawn, from_home:below(1600, 1600))

-- A gorge is a curve of the distance to its middle, and the sea fills its bed. (`loam.river` would ease the cliffs
-- into slopes.) Noise in that distance makes buttresses and bays.
local spurs = loam.noise2("spurs", { scale = 170, octaves = 4, gain = 0.4 })
local across = course:contour_distance(300) / width * (1 + spurs * 0.4)
local lookout = 0.77 + (20 - terrain.distance_to(5, 21.5)) / 170
local wall = across:max(lookout):curve {
  { 0, -0.04 }, { 0.1, 0.008 }, { 0.23, 0.02 }, { 0.35, 0.12 }, { 0.375, 0.3 }, { 0.51, 0.37 }, { 0.54, 0.62 },
  { 0.69, 0.69 }, { 0.73, 0.98 }, { 0.9, 1 },
}
local plateau = across:above(1.1, 0.4) * from_home:above(400, 300)

loam.layer("gorges", { height = wall * depth + loam.noise2("rubble", { scale = 50, octaves = 2 }) })
loam.layer("mesas", { height = terrain.mesas("mesas", { scale = 650, height = mesas, cover = 0.25 }) * plateau })

loam.biome("scrub", { where = 1, color = "#c98a55" })
loam.biome("dunes", { where = terrain.patches("erg", { scale = 900, cover = 0.3 }) * plateau, color = "#ecc58a" })
loam.biome("oasis", { where = wall:between(0.002, 0.04), color = "#7fa045" })
loam.layer("dunes", { height = terrain.dunes("dunes"), biome = "dunes" })

local beds = { "#8f3f2a", "#b85a34", "#a34a2e", "#d98c54", "#ecc594", "#c56c3c", "#a8502f", "#d27c46" }
local mottle = terrain.patches("mottle", { scale = 50, soft = 1.4 })
loam.material("sandstone", { color = { palette = beds, by = terrain.strata("beds", { thickness = 75 }) } })
loam.material("dust", { color = { palette = { "#c9804c", "#dda268" }, by = mottle } })
loam.material("sand", { color = { palette = { "#e3b377", "#eec890" }, by = mottle } })
loam.material("turf", { color = { palette = { "#6f9a3e", "#a9ad55" }, by = mottle } })

loam.paint("dust", { material = "dust", depth = { 0, 2 }, slope = { 0, 28 } })
loam.paint("sand", { material = "sand", depth = { 0, 4 }, slope = { 0, 35 }, biome = "dunes" })
loam.paint("turf", { material = "turf", depth = { 0, 1 }, slope = { 0, 25 }, biome = "oasis" })

loam.model("cottonwood", trees.oak { leaves = "#7fae3e", bark = "#8a7660" })
loam.model("cactus", trees.cactus {})
loam.model("sage", trees.bush { height = 0.8, leaves = "#8c9a62" })
loam.model("straw", plants.grass { color = "#cdb56a" })
loam.model("boulder", rocks.boulder { color = "#b3623c" })

local brush = terrain.patches("brush", { scale = 45, soft = 0.8 })
loam.scatter("cottonwoods", {
  model = "cottonwood", spacing = 7, where = brush, on = "turf", size = { 0.6, 1.2 }, sway = 0.3, solid = true,
})
loam.scatter("cacti", { model = "cactus", spacing = 15, where = 0.4, on = "dust", size = { 0.6, 1.3 }, solid = true })
loam.scatter("sage", { model = "sage", spacing = 4, where = brush * 0.7, on = "dust", size = { 0.6, 1.5 }, view = 400 })
loam.scatter("straw", { model = "straw", spacing = 1.1, where = brush * 0.5 + 0.15, on = { "dust", "turf" }, sway = 1 })
loam.scatter("boulders", {
  model = "boulder", spacing = 12, where = 0.4, slope = { 5, 40 }, biome = "scrub",
  size = { 0.3, 1.8 }, align = 0.8, solid = true,
})
