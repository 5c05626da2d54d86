-- A plan that carves: an arch, a ramp down from it, and a maze of rooms with a relic in the deepest.

local kit = require "loam.kit"
local land = require "loam.kit.land"
local models = require "loam.kit.models"

-- In metres: from one room's centre to the next, a room's height, the least ground over it, and the ramp's run.
local APART, HEIGHT, COVER, RUN = 13, 5, 3, 26

local STONE = "base:stone"
local STEPS = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } }
local CLUTTER = { "column", "column", "column", "barrels", "chest", "rubble" }

---Rooms on a grid of 3 by 3 that lies behind the ramp, each reached from an earlier one.
---@param count integer
---@return { x: number, z: number, from: table? }[]
local function maze(count)
  local rooms, seen = { { x = 0, z = 0 } }, { ["0 0"] = true }
  for _ = 1, 100 do
    local from, step = rooms[math.random(math.max(#rooms - 1, 1), #rooms)], STEPS[math.random(4)]
    local x, z = from.x + step[1] * APART, from.z + step[2] * APART
    if #rooms < count and math.abs(x) <= APART and z >= 0 and z <= 2 * APART and not seen[x .. " " .. z] then
      rooms[#rooms + 1], seen[x .. " " .. z] = { x = x, z = z, from = from }, true
    end
  end
  return rooms
end

---@param site loam.Site
---@return boolean
return function(site)
  local rooms, mouth = maze(math.random(5, 8)), -RUN - 4
  local porch = land.plot(0, mouth - 4, 8, 8, 0)
  if not land.is_dry(site, porch) then return false end

  -- The floor lies under the lowest ground over any room, but no deeper than a ramp can be walked.
  local level = math.floor(site:ground(0, mouth))
  local floor = level - HEIGHT - COVER
  for _, room in ipairs(rooms) do
    local plot = land.plot(room.x, room.z, APART, APART, 0)
    if not land.is_dry(site, plot) then return false end
    floor = math.min(floor, math.floor((land.relief(site, plot))) - HEIGHT - COVER)
  end
  if level - floor > RUN / 2 or not land.is_dry(site, land.plot(0, mouth / 2, 6, -mouth, 0)) then return false end

  level = land.level(site, porch, level, STONE)
  local put = land.put(site, models)
  put("arch", 0, level, mouth - 1, 0, STONE, 2)
  for x = -3, 3, 6 do put("brazier", x, level, mouth - 2.5) end
  land.mark_door(site, porch, 0, 3, level, level)

  -- A box at each metre makes the ramp. The rooms are first filled with stone, which lines them and closes any cave.
  for _, room in ipairs(rooms) do
    local at = { room.x, floor + HEIGHT / 2, room.z }
    site:fill { shape = "box", at = at, size = { APART, HEIGHT + 3, APART }, material = STONE }
  end
  for run = 0, RUN do
    local y = level + (floor - level) * run / RUN
    site:carve { shape = "box", at = { 0, y + 2, mouth + run }, size = { 3.4, 4, 1.6 } }
    if run % 9 == 8 then put("brazier", 1.2, y, mouth + run) end
  end

  for index, room in ipairs(rooms) do
    local width, depth, from = math.random(7, 10), math.random(8, 10), room.from
    site:carve { shape = "box", at = { room.x, floor + HEIGHT / 2, room.z }, size = { width, HEIGHT, depth } }
    if from then
      local size = { math.abs(room.x - from.x) + 3, 3.6, math.abs(room.z - from.z) + 3 }
      site:carve { shape = "box", at = { (room.x + from.x) / 2, floor + 1.8, (room.z + from.z) / 2 }, size = size }
    end
    local here = kit.within(put, room.x, floor, room.z, 0)
    for corner = 0, 3 do
      local x, z = (corner % 2 - 0.5) * (width - 2.6), (corner // 2 - 0.5) * (depth - 2.6)
      local piece = corner == index % 4 and "brazier" or CLUTTER[math.random(#CLUTTER)]
      here(piece, x, 0, z, corner // 2 * 180, STONE, piece == "column" and 1.6 or 1)
    end
    if index == #rooms then
      here("altar", 0, 0, 0)
      site:mark("relic", { room.x, floor + 1.4, room.z })
    end
  end
  return true
end
