-- A little of everything that is drawn. It uses no noise, so its pictures change only with the renderer.
loam.world { sea_level = 0 }

loam.material("stone", { color = "#7d7a75" })
loam.material("grass", { color = "#5c9e3a" })
loam.material("sand", { color = "#d9c58b" })
loam.material("crystal", { color = "#40d0ff", glow = 1 })

local x, y, z = loam.x, loam.y, loam.z
local function from(cx, cy, cz)
  return ((x - cx) ^ 2 + (y - cy) ^ 2 + (z - cz) ^ 2):sqrt()
end

loam.layer("island", { height = 16 * (-(x ^ 2 + z ^ 2) / 420):exp() - 4.3 + (x / 3):sin() * (z / 4):cos() * 0.7 })
loam.layer("pillar", { fill = (2.2 - ((x - 13) ^ 2 + (z - 13) ^ 2):sqrt()):min(13.4 - y), material = "stone" })
loam.layer("cave", { carve = 10.2 - from(0, -20, 0) })
loam.layer("crystal", { fill = 2.2 - from(2, -27, -5), material = "crystal" })

loam.paint("turf", { material = "grass", depth = { 0, 1.5 }, slope = { 0, 50 } })
loam.paint("beach", { material = "sand", depth = { 0, 1.5 }, altitude = { -9, 1.5 } })

loam.model("tree", { parts = {
  { shape = "cylinder", at = { 0, 1, 0 }, size = { 0.7, 4, 0.7 }, color = "#6b4a2f" },
  { shape = "cone", at = { 0, 5, 0 }, size = { 4, 6, 4 }, color = "#2f7a3a" },
} })
