-- Red mesas, and rivers at the foot of stepped gorges.

local plants = require "loam.plants"
local rocks = require "loam.rocks"
local terrain = require "loam.terrain"
local trees = require "loam.trees"

local depth = loam.setting("depth", { default = 110, min = 20, max = 300, description = "Depth of the gorges" })
local width = loam.setting("width", { default = 170, min = 80, max = 220, description = "From river to rim" })
local mesas = loam.setting("mesas", { default = 120, min = 0, max = 300, description = "Height of the mesas" })

loam.world { sky = { hour = 16, color = "#4f93d6", fog = 0.8 } }

-- The gorges follow the places where `course` is 0. One of them passes just under the start.
local from_home = terrain.distance_to(0, 0)
local nearby = (loam.x + loam.z * 0.25 - 190 + (loam.z / 170):sin() * 110) / 1200
local course = loam.mix(loam.noise2("course", { scale = 1900 }), nearby, from_home:below(1100, 1600))
  + loam.noise2("bends", { scale = 450 }) * 0.07 * from_home:above(200, 400)

-- A gorge's wall is a curve of the distance to its river. Noise in that distance makes buttresses and bays.
local spurs = loam.noise2("spurs", { scale = 150, octaves = 4, fractal = "billow" })
local across = course:contour_distance(400) / width * (1 + spurs * 0.35)
local wall = across:curve {
  { 0.16, 0 }, { 0.3, 0.1 }, { 0.33, 0.3 }, { 0.48, 0.38 }, { 0.52, 0.62 }, { 0.7, 0.7 }, { 0.74, 0.96 }, { 0.9, 1 },
}
local plateau = across:above(1.2, 0.6) * from_home:above(250, 200)

loam.layer("gorges", { height = 1.5 + wall * depth + loam.noise2("rubble", { scale = 40, octaves = 3 }) * 1.2 })
loam.layer("mesas", { height = terrain.mesas("mesas", { scale = 750, height = mesas, cover = 0.2 }) * plateau })

loam.biome("scrub", { where = 1, color = "#c98a55" })
loam.biome("dunes", { where = terrain.patches("erg", { scale = 900, cover = 0.3 }) * plateau, color = "#ecc58a" })
loam.biome("oasis", { where = across:below(0.2, 0.05), color = "#7fa045" })
loam.layer("dunes", { height = terrain.dunes("dunes"), biome = "dunes" })

local beds = { "#8f3f2a", "#b85a34", "#a34a2e", "#d98c54", "#ecc594", "#c56c3c", "#a8502f", "#d27c46" }
local mottle = terrain.patches("mottle", { scale = 50, soft = 1.4 })
loam.material("sandstone", { color = { palette = beds, by = terrain.strata("beds", { thickness = 55 }) } })
loam.material("dust", { color = { palette = { "#c9804c", "#dda268" }, by = mottle } })
loam.material("sand", { color = { palette = { "#e3b377", "#eec890" }, by = mottle } })
loam.material("turf", { color = { palette = { "#6f9a3e", "#a9ad55" }, by = mottle } })

loam.river("rivers", { along = course, level = 0, width = 24, depth = 3, bed = "sand" })

loam.paint("dust", { material = "dust", depth = { 0, 2 }, slope = { 0, 24 } })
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
loam.scatter("cacti", { model = "cactus", spacing = 13, where = 0.5, on = "dust", size = { 0.6, 1.3 }, solid = true })
loam.scatter("sage", { model = "sage", spacing = 4, where = brush * 0.7, on = "dust", size = { 0.6, 1.5 }, view = 400 })
loam.scatter("straw", { model = "straw", spacing = 1.1, where = brush * 0.6, on = { "dust", "turf" }, sway = 1 })
loam.scatter("boulders", {
  model = "boulder", spacing = 9, where = 0.4, slope = { 5, 40 }, biome = "scrub",
  size = { 0.3, 1.8 }, align = 0.8, solid = true,
})
