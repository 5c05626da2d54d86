-- Small plants. Each recipe returns a spec for `loam.model`, and another `seed` gives another of its kind.

local options = require "loam.options"
local parts = require "loam.parts"

local plants = {}

---@class loam.plants.Options
---@field height? number In metres.
---@field color? string
---@field seed? integer

---Straight blades that fan out from a patch of ground, and lighten towards their tips.
---@param o loam.plants.Options
---@param habit { blades: integer, spread: number, lean: number, width: number } Lengths are shares of the height.
---@return table[] parts
local function tuft(o, habit)
  local roll, list = parts.dice(o.seed), {}
  for blade = 1, habit.blades do
    local heading = blade * 137.5 + roll(-20, 20)
    local root = parts.around(heading + roll(-60, 60), o.height * habit.spread * roll(0.2, 1), -0.05)
    local length, lean = o.height * roll(0.6, 1.1), habit.lean * roll(0.2, 1)
    local form = { heading = heading, lean = lean, length = length, width = o.height * habit.width, droop = 0.02 }
    local look = { sides = 3, color = parts.shade(o.color, 0.85), tip = parts.shade(o.color, roll(1.1, 1.35)) }
    list[blade] = parts.leaf(root, form, look)
  end
  return list
end

---A tuft of grass.
---@param given loam.plants.Options?
---@return table
function plants.grass(given)
  local o = options.fill(given, { height = 0.5, color = "#74a83c", seed = 1 })
  return { parts = tuft(o, { blades = 10, spread = 1, lean = 32, width = 0.18 }) }
end

---Tall leaves and brown seed heads, for the water's edge.
---@param given loam.plants.Options?
---@return table
function plants.reeds(given)
  local o = options.fill(given, { height = 1.8, color = "#7c9c45", seed = 1 })
  local list = tuft(o, { blades = 8, spread = 0.22, lean = 16, width = 0.045 })
  for stalk = 1, 2 do
    local function along(share)
      return parts.around(stalk * 160, o.height * 0.12 * share, o.height * (1.1 - stalk * 0.12) * share)
    end
    list[#list + 1] = parts.limb(along(0), along(1.1), o.height * 0.02, { shape = "cone", sides = 3, color = o.color })
    list[#list + 1] = parts.limb(along(0.84), along(1), o.height * 0.04, { sides = 3, color = "#5f3f26" })
  end
  return { parts = list }
end

---Three blooms on their stems. `color` is that of the petals.
---@param given { height: number?, color: string?, heart: string?, leaves: string?, seed: integer? }?
---@return table
function plants.flowers(given)
  local o = options.fill(given, { height = 0.6, color = "#f4f0e2", heart = "#f2b72e", leaves = "#5f9a38", seed = 1 })
  local roll, list = parts.dice(o.seed), {}
  for stem = 1, 3 do
    local heading, width = stem * 120 + roll(-35, 35), o.height * roll(0.17, 0.24)
    local head = parts.around(heading, o.height * roll(0.3, 0.65), o.height * roll(0.65, 1))
    local root = parts.around(heading, o.height * 0.25, -0.05)
    list[#list + 1] = parts.limb(root, head, o.height * 0.05, { shape = "cone", sides = 3, color = o.leaves })
    -- The petals are a cone on its point, nodding outwards, and the heart is a small one the other way up.
    local nod = roll(0.3, 0.9)
    local function ahead(share)
      local step = parts.around(heading, nod * width * share, width * share)
      return { head[1] + step[1], head[2] + step[2], head[3] + step[3] }
    end
    list[#list + 1] = parts.limb(ahead(0.2), ahead(-0.1), width, { shape = "cone", sides = 6, color = o.color })
    list[#list + 1] = parts.limb(ahead(0.2), ahead(0.35), width * 0.4, { shape = "cone", sides = 3, color = o.heart })
  end
  return { parts = list }
end

---A rosette of arching fronds.
---@param given loam.plants.Options?
---@return table
function plants.fern(given)
  local o = options.fill(given, { height = 0.9, color = "#4a8f3c", seed = 1 })
  local h, roll, list = o.height, parts.dice(o.seed), {}
  for frond = 1, 6 do
    local form = { heading = frond * 137.5, lean = roll(12, 40), length = h * 1.2, width = h * 0.3, droop = h * 0.5 }
    local look = { color = parts.shade(o.color, 0.7), tip = parts.shade(o.color, 1.2) }
    list[frond] = parts.leaf({ 0, -0.05, 0 }, form, look)
  end
  return { parts = list }
end

---A toadstool and its young. `color` and `glow` are those of the caps.
---@param given { height: number?, color: string?, glow: number?, seed: integer? }?
---@return table
function plants.mushrooms(given)
  local o = options.fill(given, { height = 0.5, color = "#c9442e", glow = 0, seed = 1 })
  local roll, list = parts.dice(o.seed), {}
  for index, h in ipairs { o.height, o.height * roll(0.4, 0.6) } do
    local heading, radius = roll(0, 360), (index - 1) * o.height * 0.45
    local root, neck = parts.around(heading, radius, -h * 0.2), parts.around(heading, radius + h * 0.1, h * 0.85)
    list[#list + 1] = parts.limb(root, neck, h * 0.18, { sides = 5, taper = 0.6, color = "#ddd5c2", glow = o.glow / 4 })
    list[#list + 1] = {
      shape = "cylinder", sides = 7, taper = 0.45, glow = o.glow,
      at = neck, size = { h * 0.85, h * 0.22, h * 0.85 }, rotate = { roll(4, 14), heading, 0 },
      color = o.color, tip = parts.shade(o.color, 0.7),
    }
  end
  return { parts = list }
end

return plants
