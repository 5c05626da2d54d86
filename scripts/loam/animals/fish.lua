-- A fish, drawn 0.55 m long.

local Body = require "loam.animals.body"
local parts = require "loam.parts"

---@param o table The options of `animals.fish`.
---@return table
return function(o)
  local body, roll = Body.new(), parts.dice(o.seed)
  local back, deep = parts.shade(o.color, roll(0.88, 1.08)), roll(0.17, 0.21)
  local scales = { parts.shade(back, 1.35), parts.shade(back, 0.8) }
  local fins = { parts.shade(o.fins, 0.8), o.fins }

  body:ball({ 0, 0.008, -0.07 }, { 0.105, deep, 0.38 }, scales, { sides = 8 })
  body:ball({ 0, -0.026, -0.075 }, { 0.096, deep * 0.78, 0.34 }, o.belly, { sides = 8 })
  body:add({ shape = "wedge", at = { 0, deep / 2 + 0.015, -0.03 }, size = { 0.012, 0.085, 0.16 } }, fins)
  body:lobe({ 0, -0.04, 0 }, { 0, -0.02 - deep / 2, 0.1 }, { 0.012, 0.055 }, fins)
  body:eyes({ 0.038, 0.022, -0.195 }, 0.022, "#fffaf0")

  body:limb("tail", { 0, 0, 0.05 })
  body:ball({ 0, 0.004, 0.09 }, { 0.055, 0.1, 0.21 }, scales)
  for half = -1, 1, 2 do
    body:lobe({ 0, -half * 0.01, 0.14 }, { 0, half * 0.095, 0.29 }, { 0.012, 0.1 }, fins)
  end

  for side = -1, 1, 2 do
    local root = { side * 0.035, -0.025, -0.14 }
    body:limb("arm", root)
    body:lobe(root, { side * 0.115, -0.065, -0.05 }, { 0.05, 0.012 }, fins)
  end
  return body:spec(o.length / 0.55)
end
