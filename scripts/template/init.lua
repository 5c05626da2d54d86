-- A mod describes a world. Change a number, save, and the land changes round you.

loam.world { sea_level = 0, view = 8000, viewpoint = true }

-- A setting is a number with a slider in the window.
local relief = loam.setting("relief", { default = 200, min = 0, max = 800, description = "Height of the hills" })

-- A noise is a field: it has a value from -1 to 1 at every place. `scale` is about the size of a range, in metres.
local hills = loam.noise2("hills", { scale = 5000, octaves = 7 })

-- Layers add up to the shape of the land.
loam.layer("hills", { height = (hills + 0.45) * relief })

-- Erosion cuts valleys into that, and a river fills them. `gravel` comes from the mod `base`.
local land = loam.erosion("land", { lakes = 0.4 })
loam.river("streams", { drains = land, catchment = 0.5, bed = "gravel" })

-- The first material is what the ground is made of. The turf is greener where the land is wet.
loam.material("rock", { color = "#8a857e" })
loam.material("turf", { color = { palette = { "#9cb04c", "#4f8f35" }, by = land.wetness } })

-- Paints cover it, and the last that matches wins.
loam.paint("turf", { material = "turf", depth = { 0, 2 }, slope = { 0, 40 } })
loam.paint("beach", { material = "sand", depth = { 0, 3 }, altitude = { -math.huge, 0.5 } })
