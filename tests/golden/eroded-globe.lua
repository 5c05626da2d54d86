loam.world { shape = "globe", radius = 3000, sea_level = 0 }
loam.layer("land", { height = (loam.noise2("land", { scale = 2500, octaves = 6 }) + 0.3) * 300 })
loam.river("streams", { drains = loam.erosion("land"), catchment = 0.1, bed = "gravel" })
