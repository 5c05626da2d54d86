-- Trees and shrubs. Each recipe returns a spec for `loam.model`, and another `seed` gives another of its kind.
-- Trunks start below the origin, so that they reach the ground on a slope.

local options = require "loam.options"
local parts = require "loam.parts"

local trees = {}

---@class loam.trees.Options
---@field height? number In metres.
---@field leaves? string A colour.
---@field bark? string A colour.
---@field seed? integer

---@param height number
---@param width number
---@param color string
---@return table part
local function trunk(height, width, color)
  return parts.limb({ 0, -1, 0 }, { 0, height, 0 }, width, { color = color, sides = 5, taper = 0.5 })
end

---A broad crown on a forked trunk.
---@param given loam.trees.Options?
---@return table
function trees.oak(given)
  local o = options.fill(given, { height = 9, leaves = "#5a9a35", bark = "#6b4c35", seed = 1 })
  local h, roll = o.height, parts.dice(o.seed)
  local list = {
    trunk(h * 0.6, h * 0.11, o.bark),
    parts.lump({ 0, h * 0.73, 0 }, { h * 0.66, h * 0.54, h * 0.66 }, o.leaves, 7),
  }
  for bough = 1, 3 do
    local at = parts.around(bough * 120 + roll(-30, 30), h * roll(0.22, 0.3), h * roll(0.48, 0.62))
    local size, color = h * roll(0.4, 0.5), parts.shade(o.leaves, roll(0.88, 1.06))
    list[#list + 1] = parts.lump(at, { size, size * 0.8, size }, color, 5)
    list[#list + 1] = parts.limb({ 0, h * 0.2, 0 }, at, h * 0.05, { shape = "cone", color = o.bark, sides = 3 })
  end
  return { parts = list }
end

---A slim, tall crown on a pale trunk.
---@param given loam.trees.Options?
---@return table
function trees.birch(given)
  local o = options.fill(given, { height = 10, leaves = "#93bb42", bark = "#e4e0d2", seed = 1 })
  local h, roll = o.height, parts.dice(o.seed)
  local list = {
    trunk(h * 0.65, h * 0.05, o.bark),
    parts.lump({ 0, h * 0.72, 0 }, { h * 0.36, h * 0.56, h * 0.36 }, o.leaves, 6),
  }
  for bough = 1, 2 do
    local at = parts.around(bough * 180 + roll(-40, 40), h * 0.12, h * roll(0.46, 0.6))
    list[#list + 1] = parts.lump(at, { h * 0.26, h * 0.32, h * 0.26 }, parts.shade(o.leaves, roll(0.9, 1)), 5)
  end
  return { parts = list }
end

---Tiers of boughs that narrow to a point.
---@param given loam.trees.Options?
---@return table
function trees.pine(given)
  local o = options.fill(given, { height = 13, leaves = "#2f6b45", bark = "#5a4030", seed = 1 })
  local h, roll = o.height, parts.dice(o.seed)
  local list = { trunk(h * 0.3, h * 0.06, o.bark) }
  for tier = 0, 3 do
    local width, height = h * (0.46 - tier * 0.09) * roll(0.92, 1.08), h * (0.38 - tier * 0.03)
    list[#list + 1] = {
      shape = "cone", sides = 7, roughen = 0.14,
      at = { 0, h * (0.33 + tier * 0.175), 0 }, size = { width, height, width }, rotate = { 0, roll(0, 360), 0 },
      color = parts.shade(o.leaves, 0.88 + tier * 0.05), tip = parts.shade(o.leaves, 1.25),
    }
  end
  return { parts = list }
end

---Fronds on a curved trunk.
---@param given loam.trees.Options?
---@return table
function trees.palm(given)
  local o = options.fill(given, { height = 9, leaves = "#4f9c3a", bark = "#8f7350", seed = 1 })
  local h, roll, list = o.height, parts.dice(o.seed), {}
  local bend, top = h * roll(0.1, 0.3), { 0, -0.6, 0 }
  for joint = 1, 3 do
    local foot = top
    top = { bend * (joint / 3) ^ 2, h * 0.88 * joint / 3, 0 }
    list[joint] = parts.limb(foot, top, h * (0.066 - joint * 0.009), { color = o.bark, sides = 5, taper = 0.85 })
  end
  for frond = 1, 10 do
    local form = { heading = frond * 137.5, lean = 18 + frond * 6, length = h * 0.4, width = h * 0.11, droop = h * 0.2 }
    list[#list + 1] = parts.leaf(top, form, { color = parts.shade(o.leaves, roll(0.65, 0.85)), tip = o.leaves })
  end
  return { parts = list }
end

---A bare trunk with a few branches.
---@param given { height: number?, bark: string?, seed: integer? }?
---@return table
function trees.snag(given)
  local o = options.fill(given, { height = 6, bark = "#6f6358", seed = 1 })
  local h, roll = o.height, parts.dice(o.seed)
  local list = { parts.limb({ 0, -1, 0 }, { 0, h, 0 }, h * 0.1, { shape = "cone", color = o.bark, sides = 5 }) }
  for branch = 1, 4 do
    local fork = h * (0.15 + branch * 0.11)
    local tip = parts.around(branch * 137.5, h * roll(0.2, 0.34), fork + h * roll(0.15, 0.3))
    list[#list + 1] = parts.limb({ 0, fork, 0 }, tip, h * 0.045, { shape = "cone", color = o.bark, sides = 3 })
  end
  return { parts = list }
end

---A column with two raised arms.
---@param given { height: number?, color: string?, seed: integer? }?
---@return table
function trees.cactus(given)
  local o = options.fill(given, { height = 4.5, color = "#5b8a4a", seed = 1 })
  local h, roll, list = o.height, parts.dice(o.seed), {}
  local function stem(from, to, width)
    list[#list + 1] = parts.limb(from, to, width, { color = o.color, sides = 6, taper = 0.85 })
    list[#list + 1] = { shape = "sphere", at = to, size = width * 0.85, color = o.color, sides = 4 }
  end
  stem({ 0, -0.5, 0 }, { 0, h * 0.94, 0 }, h * 0.16)
  for side = -1, 1, 2 do
    local elbow = { side * h * 0.22, h * roll(0.35, 0.55), 0 }
    stem({ 0, elbow[2] - h * 0.06, 0 }, elbow, h * 0.11)
    stem(elbow, { elbow[1] * 1.05, elbow[2] + h * roll(0.2, 0.3), 0 }, h * 0.11)
  end
  return { parts = list }
end

---A low mound of leaves.
---@param given { height: number?, leaves: string?, seed: integer? }?
---@return table
function trees.bush(given)
  local o = options.fill(given, { height = 1.4, leaves = "#4c8a36", seed = 1 })
  local h, roll = o.height, parts.dice(o.seed)
  local list = { parts.lump({ 0, h * 0.4, 0 }, { h * 1.4, h * 1.2, h * 1.4 }, o.leaves, 5) }
  for clump = 1, 2 do
    local at = parts.around(clump * 150 + roll(-30, 30), h * 0.6, h * 0.22)
    list[#list + 1] = parts.lump(at, h * roll(0.75, 0.95), parts.shade(o.leaves, roll(0.9, 1.1)), 5)
  end
  return { parts = list }
end

return trees
