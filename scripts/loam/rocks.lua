-- Stones and crystals. Each recipe returns a spec for `loam.model`, and another `seed` gives another of its kind.

local options = require "loam.options"
local parts = require "loam.parts"

local rocks = {}

---@class loam.rocks.Options
---@field size? number Its length in metres.
---@field color? string
---@field seed? integer

---A large stone, partly buried, with a small one beside it.
---@param given loam.rocks.Options?
---@return table
function rocks.boulder(given)
  local o = options.fill(given, { size = 2.2, color = "#8d8c88", seed = 1 })
  local s, roll = o.size, parts.dice(o.seed)
  return {
    parts = {
      parts.lump({ 0, s * 0.14, 0 }, { s, s * roll(0.65, 0.9), s * roll(0.7, 0.9) }, o.color, 6),
      parts.lump(parts.around(roll(0, 360), s * 0.5, s * 0.04), s * roll(0.3, 0.45), o.color, 5),
    },
  }
end

---A few small stones.
---@param given loam.rocks.Options?
---@return table
function rocks.pebbles(given)
  local o = options.fill(given, { size = 0.9, color = "#9a968e", seed = 1 })
  local roll, list = parts.dice(o.seed), {}
  for stone = 1, 3 do
    local width = o.size * roll(0.2, 0.42)
    local at = parts.around(stone * 120 + roll(-40, 40), o.size * roll(0.15, 0.35), width * 0.1)
    list[stone] = parts.lump(at, { width, width * 0.6, width }, parts.shade(o.color, roll(0.85, 1.1)), 4)
  end
  return { parts = list }
end

---@param o loam.rocks.Options
---@param way 1|-1 Up or down.
---@return table
local function dripstone(o, way)
  local roll, list = parts.dice(o.seed), {}
  for spike = 1, 3 do
    local length = o.size * (spike == 1 and 1 or roll(0.35, 0.6))
    local heading, radius = spike * 140, spike == 1 and 0 or o.size * 0.17
    local look = { shape = "cone", sides = 5, roughen = 0.1, color = o.color, tip = parts.shade(o.color, 1.3) }
    local root, point = parts.around(heading, radius, -way * o.size * 0.25), parts.around(heading, radius, way * length)
    list[spike] = parts.limb(root, point, length * 0.36, look)
  end
  return { parts = list }
end

---Spikes that rise from a floor.
---@param given loam.rocks.Options?
---@return table
function rocks.stalagmite(given)
  return dripstone(options.fill(given, { size = 3, color = "#857b72", seed = 1 }), 1)
end

---Spikes that hang below the origin, for `surface = "ceilings"`.
---@param given loam.rocks.Options?
---@return table
function rocks.stalactite(given)
  return dripstone(options.fill(given, { size = 4, color = "#857b72", seed = 1 }), -1)
end

---A spray of crystals that shine in the dark.
---@param given { size: number?, color: string?, glow: number?, seed: integer? }?
---@return table
function rocks.crystals(given)
  local o = options.fill(given, { size = 1.8, color = "#6fd8ff", glow = 0.8, seed = 1 })
  local roll, list = parts.dice(o.seed), {}
  for shard = 1, 4 do
    local length = o.size * (shard == 1 and 1 or roll(0.45, 0.75))
    local heading, spread = shard * 120 + roll(-25, 25), shard == 1 and 0.1 or roll(0.45, 0.8)
    local function along(share)
      return parts.around(heading, length * spread * share, length * share)
    end
    local width, pale = length * 0.26, parts.shade(o.color, 1.35)
    local shaft = { sides = 5, glow = o.glow, color = parts.shade(o.color, 0.5), tip = o.color }
    local point = { shape = "cone", sides = 5, glow = o.glow, color = o.color, tip = pale }
    list[#list + 1] = parts.limb(along(-0.2), along(0.75), width, shaft)
    list[#list + 1] = parts.limb(along(0.75), along(1), width, point)
  end
  return { parts = list }
end

return rocks
