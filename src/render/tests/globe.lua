-- A small planet with a sea, beaches, hills and ice. It uses no noise, so its pictures change only with the renderer.
loam.world { shape = "globe", radius = 48, sea_level = 0, altitude = { -8, 12 } }

loam.material("stone", { color = "#7d7a75" })
loam.material("grass", { color = "#5c9e3a" })
loam.material("sand", { color = "#d9c58b" })
loam.material("ice", { color = "#eef5fb" })

loam.layer("continents", { height = 5 * (loam.x / 11):sin() * (loam.y / 13):cos() + 2 * (loam.z / 8):sin() + 0.7 })

loam.paint("turf", { material = "grass", depth = { 0, 1 } })
loam.paint("beach", { material = "sand", altitude = { -8, 1 } })
loam.paint("caps", { material = "ice", where = loam.latitude:abs():above(55) })
