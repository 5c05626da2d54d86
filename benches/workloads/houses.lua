-- Benchmark world: load it after plain.lua. Twelve boxes near the origin, each set on the ground at its middle.
local x, y, z, houses = loam.x, loam.y, loam.z, -100
for i = 1, 12 do
  local above = y - loam.ground:warp { x = i * 19 - x, z = -z }
  houses = (4 - (x - i * 19):abs()):min(5 - z:abs()):min(6 - above:abs()):max(houses)
end
loam.layer("houses", { fill = houses, material = "plaster" })
