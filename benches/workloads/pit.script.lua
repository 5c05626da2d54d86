-- Digs a dry pit beside the river nearest to `x` and `z`, which the benchmark defines. It has room for over 1,000 m³
-- under the river's level. Prints a place over the bank between the two.
-- luacheck: read globals x z

local SIDE, DEPTH = 14, 7

---Whether the land all round a pit is a little higher than a level.
local function holds(centre, level)
  for turn = 0, 15 do
    local angle = turn * math.pi / 8
    local rim = world:surface(centre.x + 0.55 * SIDE * math.cos(angle), centre.z + 0.55 * SIDE * math.sin(angle))
    if rim.altitude < level + 0.3 or rim.altitude > level + 12 then return false end
  end
  return true
end

local course = world:downstream(x, z)
for index = 2, #course do
  local point = course[index]
  local way = point.at - course[index - 1].at
  local level = world:water(point.at.x, point.at.z)
  for side = -1, 1, 2 do
    local aside = loam.vec(-way.z, 0, way.x):normalized() * side
    local bank = point.at + aside * (point.width / 2 + 1.5)
    local centre = bank + aside * (1.5 + SIDE / 2)
    if level and point.width > 3 and holds(centre, level) then
      local floor = level - DEPTH
      world:dig { at = { centre.x, floor + 15, centre.z }, shape = "cylinder", size = { SIDE, 30, SIDE } }
      return print(("%f,%f,%f"):format(bank.x, level + 8, bank.z))
    end
  end
end
error("no bank has room for the pit")
