-- A green valley between the mountains and the sea. Change a number, save, and watch.

local terrain = require "loam.terrain"

local relief = loam.setting("relief", { default = 22, min = 0, max = 80, description = "Height of the hills" })
local peaks = loam.setting("peaks", { default = 480, min = 0, max = 1200, description = "Height of the mountains" })
local wooded = loam.setting("woods", { default = 0.42, min = 0, max = 1, description = "Share of land under trees" })

loam.world { sea_level = 0, sky = { hour = 15.3, fog = 0.8 } }
loam.world { view = 32000, render_view = 2000 }

-- The land. `inland` is 0 on the coast and 1 in the mountains. Far away it is all noise. Near home it is drawn by hand,
-- so that every seed starts on a knoll, looking over a bay to the mountains.
local from_home = terrain.distance_to(0, 0)
local home = from_home:below(3000, 2400)
local bay = (((loam.x - 620):min(0) ^ 2 + (loam.z + 560) ^ 2):sqrt() - 400) / 1400
local valley = bay + (-740 - loam.z):clamp(0, 900) / 1050 + loam.noise2("coves", { scale = 500, octaves = 3 }) * 0.09
local inland = loam.field("inland", loam.mix(terrain.continents("land", { land = 0.7 }), valley:min(1.3), home))

local hills = loam.noise2("hills", { scale = 380, octaves = 4, gain = 0.42 }):remap(-1, 1, 0, 2) * relief
loam.layer("plain", { height = inland:curve { { -1, -60 }, { -0.1, -7 }, { 0, 0 }, { 0.6, 4 }, { 1.3, 120 } } })
loam.layer("hills", { height = hills, where = inland:above(0.6, 1.1) })
loam.layer("mountains", { height = terrain.ridges("ridges", { height = peaks }), where = inland:above(0.92, 1) })
loam.layer("knoll", { height = terrain.distance_to(0, 6):curve { { 0, 72 }, { 9, 71 }, { 40, 60 }, { 190, 0 } } })

-- Biomes. A later one covers those before it.
local woods = terrain.patches("woods", { scale = 260, cover = wooded, soft = 0.15 }) * from_home:above(230, 120)
loam.biome("meadow", { where = 1, color = "#8db84a" })
loam.biome("woodland", { where = woods, color = "#3f7d3a" })
loam.biome("highlands", { where = inland:above(0.66, 0.15), color = "#8b8d94" })
loam.biome("coast", { where = inland:below(0.05, 0.04), color = "#e6d5a2" })

-- Materials. A palette blends from its first colour to its last as `by` goes from 0 to 1.
local mottle = loam.field("mottle", loam.noise2("mottle", { scale = 90, octaves = 4, gain = 0.7 }) * 0.9 + 0.5)
loam.material("rock", { color = { palette = { "#666c7c", "#83858c", "#9f9a94" }, by = mottle }, hardness = 2 })
loam.material("soil", { color = "#7a5b3e" })
loam.material("turf", { color = { palette = { "#4f9238", "#76ab40", "#acc052" }, by = mottle - woods * 0.4 } })
loam.material("sand", { color = { palette = { "#d9c58f", "#ebdcae" }, by = mottle } })
loam.material("gravel", { color = { palette = { "#c2a574", "#d6bf8e" }, by = mottle } })
loam.material("snow", { color = "#f4f7fc" })

-- Rivers follow the places where `along` is 0. Near home, one swings down the valley to the sea.
local meander = loam.noise2("meander", { scale = 420, octaves = 2, gain = 0.3 })
local course = (loam.z + loam.x * 0.5 + 340 + (loam.x / 40 + loam.z / 130 + 1):sin() * 62) / 900
local rivers = loam.noise2("rivers", { scale = 2600 })
loam.river("rivers", {
  along = loam.mix(rivers, course, home) + meander * 0.05,
  where = inland:below(0.68), width = 26, depth = 3, bank = 30, bed = "sand",
})
local lane = (loam.x - 4.5 + (loam.z / 36):sin() * 13 + loam.z * 0.12) / 500
loam.path("trails", {
  along = loam.mix(loam.noise2("trails", { scale = 650, octaves = 2, gain = 0.3 }), lane, from_home:below(450, 600)),
  where = inland:between(0.03, 0.66), width = 4.5, sink = 0.15, material = "gravel",
})

-- Paints. The last that matches wins.
local height = loam.altitude + mottle * 70
loam.paint("soil", { material = "soil", depth = { 0, 4 }, slope = { 0, 46 }, where = height:below(260) })
loam.paint("turf", { material = "turf", depth = { 0, 1.5 }, slope = { 0, 46 }, where = height:below(260) })
loam.paint("sand", { material = "sand", depth = { 0, 3 }, altitude = { -math.huge, 2 }, biome = "coast" })
loam.paint("snow", { material = "snow", depth = { 0, 2 }, slope = { 0, 65 }, where = height:above(365) })

require "life"
