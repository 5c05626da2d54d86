-- A green valley between the mountains and the sea. Change a number, save, and watch.

local relief = loam.setting("relief", { default = 24, min = 0, max = 80, description = "Height of the hills" })

loam.world { sea_level = 0 }

local land = loam.noise2("land", { scale = 3000, octaves = 3 })
local highlands = loam.biome("highlands", { where = land:above(0.3, 0.5), color = "#8b8680" })

loam.layer("hills", { height = 14 + land * 40 + loam.noise2("hills", { scale = 300, octaves = 4 }) * relief })
loam.layer("peaks", {
  height = (loam.noise2("peaks", { scale = 900, octaves = 5, fractal = "ridged" }) + 1) * 160 * highlands,
})

local patches = loam.noise2("patches", { scale = 70, octaves = 2 }):remap(-1, 1, 0, 1)
loam.material("rock", { color = "#8b8680" })
loam.material("turf", { color = { palette = { "#4f8f35", "#74ab3f", "#a0b94c" }, by = patches } })
loam.material("beach", { color = "#dccb96" })
loam.material("snowcap", { color = "#f2f5fa" })

loam.paint("turf", { material = "turf", depth = { 0, 1.5 }, slope = { 0, 38 } })
loam.paint("beach", { material = "beach", depth = { 0, 3 }, altitude = { -math.huge, 1.5 } })
loam.paint("snowcap", { material = "snowcap", depth = { 0, 2 }, slope = { 0, 50 }, altitude = { 220, math.huge } })
