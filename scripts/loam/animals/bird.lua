-- A bird, drawn with a span of 0.9 m.

local Body = require "loam.animals.body"
local parts = require "loam.parts"

---@param o table The options of `animals.bird`.
---@return table
return function(o)
  local body, roll = Body.new(), parts.dice(o.seed)
  local back = parts.shade(o.color, roll(0.9, 1.1))
  local tips = parts.shade(back, 0.45)

  body:ball({ 0, 0.17, 0.01 }, { 0.15, 0.13, 0.33 }, back)
  body:ball({ 0, 0.145, -0.025 }, { 0.14, 0.13, 0.24 }, o.breast)

  body:limb("head", { 0, 0.17, -0.07 })
  body:ball({ 0, 0.225, -0.15 }, { 0.105, 0.105, 0.12 }, back)
  body:ball({ 0, 0.195, -0.15 }, { 0.095, 0.09, 0.105 }, o.breast)
  body:rod({ 0, 0.22, -0.195 }, { 0, 0.21, -0.27 }, { 0.04, 0.004 }, o.beak, { sides = 4 })
  body:eyes({ 0.044, 0.238, -0.175 }, 0.018, o.breast)

  body:limb("tail", { 0, 0.175, 0.13 })
  local fan = roll(0.04, 0.06)
  for feather = -1, 1 do
    body:lobe({ 0, 0.175, 0.08 }, { feather * fan, 0.18, 0.34 }, { 0.065, 0.016 }, { back, tips })
  end

  for side = -1, 1, 2 do
    body:limb("wing", { side * 0.055, 0.2, -0.06 })
    body:ball({ side * 0.16, 0.2, -0.025 }, { 0.29, 0.036, 0.15 }, back)
    for feather = 0, 3 do
      local tip = { side * (0.45 - feather * feather * 0.014 - feather * 0.01), 0.2, feather * 0.036 - 0.02 }
      body:lobe({ side * 0.17, 0.2, feather * 0.015 - 0.075 }, tip, { 0.06, 0.016 }, { back, tips })
    end
    body:limb("leg", { side * 0.035, 0.1, 0.02 })
    body:rod({ side * 0.035, 0.11, 0.02 }, { side * 0.035, 0.005, 0.02 }, { 0.016, 0.012 }, o.beak, { sides = 3 })
    body:box({ side * 0.035, 0.004, 0.005 }, { 0.032, 0.008, 0.05 }, o.beak)
  end
  return body:spec(o.span / 0.9)
end
