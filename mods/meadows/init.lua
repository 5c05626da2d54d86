-- A green valley between the mountains and the sea. Change a number, save, and watch.

local terrain = require "loam.terrain"

local relief = loam.setting("relief", { default = 22, min = 0, max = 80, description = "Height of the hills" })
local peaks = loam.setting("peaks", { default = 520, min = 0, max = 1200, description = "Height of the mountains" })
local wooded = loam.setting("woods", { default = 0.42, min = 0, max = 1, description = "Share of land under trees" })

loam.world { sea_level = 0, sky = { hour = 15.5 } }

-- The land. `inland` is 0 on the coast and 1 in the mountains. Far away it is all noise. Near home it is a slope, so
-- that every seed starts on a knoll with mountains to the left and the sea to the right.
local from_home = terrain.distance_to(0, 0)
local home = from_home:below(2600, 2400)
local land = terrain.continents("land", { land = 0.7 })
local valley = 0.3 - loam.x / 1500 + loam.z / 9000 + loam.noise2("bays", { scale = 700, octaves = 3 }) * 0.16
local inland = loam.field("inland", loam.mix(land, valley, home))

local hills = loam.noise2("hills", { scale = 380, octaves = 4, gain = 0.42 }):remap(-1, 1, 0, 2) * relief
loam.layer("plain", { height = inland:curve { { -1, -60 }, { -0.1, -7 }, { 0, 0 }, { 0.4, 6 }, { 1, 60 } } })
loam.layer("hills", { height = hills, where = inland:above(0.25, 0.6) })
loam.layer("mountains", { height = terrain.ridges("ridges", { height = peaks }), where = inland:above(0.88, 0.8) })
loam.layer("knoll", { reshape = function() return 46 end, where = from_home:below(90, 190) })

-- Biomes. A later one covers those before it.
local woods = terrain.patches("woods", { scale = 330, cover = wooded, soft = 0.15 }) * from_home:above(110, 60)
loam.biome("meadow", { where = 1, color = "#8db84a" })
loam.biome("woodland", { where = woods, color = "#3f7d3a" })
loam.biome("highlands", { where = inland:above(0.66, 0.15), color = "#8b8d94" })
loam.biome("coast", { where = inland:below(0.05, 0.04), color = "#e6d5a2" })

-- Materials. A palette blends from its first colour to its last as `by` goes from 0 to 1.
local mottle = loam.field("mottle", loam.noise2("mottle", { scale = 90, octaves = 3, gain = 0.6 }):remap(-0.7, 0.7, 0, 1))
loam.material("rock", { color = { palette = { "#6f727c", "#8b8a8c", "#a09a92" }, by = mottle }, hardness = 2 })
loam.material("soil", { color = "#7a5b3e" })
loam.material("turf", { color = { palette = { "#5a9636", "#78ab3e", "#a2bc4e" }, by = mottle - woods * 0.4 } })
loam.material("sand", { color = { palette = { "#d9c58f", "#ebdcae" }, by = mottle } })
loam.material("gravel", { color = { palette = { "#b0946a", "#c4aa7c" }, by = mottle } })
loam.material("snow", { color = "#f4f7fc" })

-- Rivers follow the places where `along` is 0. Near home, one swings down the valley to the sea.
local meander = loam.noise2("meander", { scale = 420, octaves = 2, gain = 0.3 })
local course = (loam.x * 0.8 + loam.z * 0.6 + 170) / 900 + (loam.x / 90 - loam.z / 130):sin() * 0.06
local rivers = loam.noise2("rivers", { scale = 2600 })
loam.river("rivers", {
  along = loam.mix(rivers, course, home) + meander * 0.07,
  where = inland:below(0.62), width = 22, depth = 3, bank = 30, bed = "sand",
})
loam.path("trails", { scale = 800, count = 2, width = 3, material = "gravel", where = inland:between(0.04, 0.62) })

-- Paints. The last that matches wins.
local height = loam.altitude + mottle * 40
loam.paint("soil", { material = "soil", depth = { 0, 4 }, slope = { 0, 40 }, where = height:below(230) })
loam.paint("turf", { material = "turf", depth = { 0, 1.5 }, slope = { 0, 42 }, where = height:below(230) })
loam.paint("sand", { material = "sand", depth = { 0, 3 }, altitude = { -math.huge, 2 }, biome = "coast" })
loam.paint("snow", { material = "snow", depth = { 0, 2 }, slope = { 0, 52 }, where = height:above(340) })

require "life"
