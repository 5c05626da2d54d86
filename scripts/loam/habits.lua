-- Ready-made `think` functions for `loam.creature`. None keeps any state, so they add nothing to a save.

local options = require "loam.options"

local habits = {}

---A random level vec, at most `radius` metres long.
---@param world loam.World
---@param at loam.Vec
---@param radius number
---@return loam.Vec
local function aside(world, at, radius)
  local any = loam.vec(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5)
  return world:up(at):cross(any):normalized() * radius * math.sqrt(math.random())
end

---A place to stroll to in the structure that a creature lives in: its square, a neighbour's porch, or a gate.
---@param creature loam.Creature
---@param world loam.World
---@return loam.Vec
local function errand(creature, world)
  local home = creature.home
  local town
  for _, it in ipairs(world:structures(home, 150)) do
    if not town and (it.at - home):length() <= it.radius then town = it end
  end
  if not town then return home + aside(world, home, 12) end
  local chance = math.random()
  local places, radius = town.marks.porch, 0.8
  if chance < 0.35 and town.marks.square then
    places, radius = town.marks.square, 5
  elseif chance > 0.92 or not places then
    places, radius = town.gates, 1.5
  end
  local place = places[math.random(math.max(#places, 1))] or town.at
  return place + aside(world, place, radius)
end

---By day it strolls about the structure that it lives in, and at dusk it walks home. `rises` and `retires` are local
---hours, and each creature is up to 45 minutes later. `pause` is the mean seconds that it stands between two strolls.
---@param given { rises: number?, retires: number?, pause: number? }?
---@return fun(creature: loam.Creature, world: loam.World)
function habits.villager(given)
  local o = options.fill(given, { rises = 6, retires = 17, pause = 12 })
  return function(creature, world)
    local hour = world:hour(creature.home) - creature.id % 16 / 20
    local is_up = (hour - o.rises) % 24 < (o.retires - o.rises) % 24
    local is_home = (creature.at - creature.home):length() < 1
    if not is_up then
      if not is_home then creature:go(creature.home) end
    elseif not creature.goal and math.random() * (is_home and 4 or o.pause) < 1 then
      creature:go(errand(creature, world))
    end
  end
end

---It follows the player while they are within `notices` metres, and stops `keeps` metres from them.
---@param given { notices: number?, keeps: number? }?
---@return fun(creature: loam.Creature, world: loam.World)
function habits.follower(given)
  local o = options.fill(given, { notices = 20, keeps = 2.5 })
  return function(creature, world)
    local player = world:player()
    local way = creature.at - player
    if way:length() > o.keeps + 0.5 and way:length() < o.notices then
      creature:go(player + way:normalized() * o.keeps)
    end
  end
end

return habits
