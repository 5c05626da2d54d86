-- Land that water has shaped. Nothing here is drawn by hand: change the seed, and the start is found again.

local terrain = require "loam.terrain"

local peaks = loam.setting("peaks", { default = 2100, min = 0, max = 3000, description = "Height of the ranges" })
local lakes = loam.setting("lakes", { default = 0.35, min = 0, max = 1, description = "How full the hollows are" })
local snowline = loam.setting("snowline", { default = 1050, min = 0, max = 3000, description = "Where snow begins" })
local places = loam.setting("places", { default = true, description = "Villages, farms, inns, ruins and roads" })
local creatures = loam.setting("creatures", { default = true, description = "Animals and people" })

loam.world { sea_level = 0, altitude = { -256, 4096 }, view = 32000, viewpoint = true }
loam.world { sky = { hour = 15.5, day_length = 1200, fog = 0.6, clouds = 0.22, cloud_height = 2500 } }

-- The layers only say how high the land may stand. They need no ridges or valleys: erosion cuts those.
local inland = terrain.continents("land", { scale = 22000, land = 0.84 })
local ranges = loam.noise2("ranges", { scale = 9000, octaves = 3, gain = 0.4 }):remap(-0.45, 0.55, 0, 1):clamp(0, 1.15)
local uplift = ranges * ranges * inland:above(0.42, 0.8)
local lumps = loam.noise2("lumps", { scale = 2400, octaves = 6, gain = 0.46 })
loam.layer("plain", { height = inland:curve { { -1, -120 }, { -0.04, -9 }, { 0, 0 }, { 0.3, 50 }, { 1.5, 300 } } })
loam.layer("hills", { height = (lumps + 0.35) * 150, where = inland:above(0.12, 0.4) })
loam.layer("ranges", { height = uplift * (0.85 + lumps * 0.25) * peaks })

-- Hard rock stands in cliffs, and soft rock slumps.
local hardness = loam.noise2("hardness", { scale = 1300, octaves = 3 }):above(0.1, 0.7)
local land = loam.erosion("land", { talus = 38 + hardness * 20, lakes = lakes })

-- Crags come after erosion, so they can keep to the dry heights, and off the ground that water has laid down.
local bare = land.wetness:below(0.5, 0.3) * land.sediment:below(0.8, 1.2)
local crags = loam.noise2("crags", { scale = 46, octaves = 4, gain = 0.45, fractal = "ridged" })
loam.layer("crags", { height = crags * (0.8 + hardness * 2.5 + uplift * 5), where = bare, erode = false })

local mottle = loam.field("mottle", loam.noise2("mottle", { scale = 110, octaves = 4, gain = 0.7 }) * 0.9 + 0.5)
local height = loam.field("height", (loam.ground + (mottle - 0.5) * 130) / math.max(snowline, 1))
local shade = loam.field("shade", loam.ground:blur(130):facing(0))
local flats = land.above_river:below(7, 8) * land.sediment:above(0.6, 1)

loam.biome("hills", { where = 1, color = "#86a84a" })
loam.biome("farmland", { where = flats * height:below(0.6, 0.1), color = "#b5c95a" })
loam.biome("alps", { where = height:above(0.72, 0.1), color = "#9a9ca4" })

local lush = land.wetness * 0.9 + (mottle - 0.5) * 0.45 - (height - 0.4):max(0) * 0.55
loam.material("rock", { color = { palette = { "#565b68", "#77787e", "#979089" }, by = mottle }, hardness = 2 })
loam.material("scree", { color = { palette = { "#8b8882", "#a9a399" }, by = mottle } })
loam.material("soil", { color = "#70573d" })
loam.material("turf", { color = { palette = { "#9c9a55", "#7fa044", "#5d9739", "#78b040" }, by = lush } })
loam.material("sand", { color = { palette = { "#d3c08e", "#e6d8ad" }, by = mottle } })
loam.material("shingle", { color = { palette = { "#8a8577", "#aaa28d" }, by = mottle } })
loam.material("snow", { color = "#f4f7fc" })

loam.river("streams", { drains = land, catchment = 0.4, bed = "shingle" })

-- Snow lies lower on slopes that face north, and in gullies.
local cold = height + shade * 0.22 + (land.wetness - 0.3) * 0.3
local grows = height:below(0.84)
loam.paint("soil", { material = "soil", depth = { 0, 4 }, slope = { 0, 41 }, where = grows })
loam.paint("scree", { material = "scree", depth = { 0, 3 }, slope = { 0, 38 }, where = 1 - grows })
loam.paint("turf", { material = "turf", depth = { 0, 1.5 }, slope = { 0, 43 }, where = grows })
loam.paint("sand", { material = "sand", depth = { 0, 3 }, altitude = { -math.huge, 1.4 }, where = inland:below(0.02) })
loam.paint("snow", { material = "snow", depth = { 0, 2 }, slope = { 0, 56 }, where = cold:above(1) })

require "life"
if places then require "places" end
if creatures then require "animals" end
if creatures and places then require "people" end
