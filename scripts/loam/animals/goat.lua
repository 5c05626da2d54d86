-- A goat, drawn 0.8 m tall at the shoulder.

local Body = require "loam.animals.body"
local parts = require "loam.parts"

local HORN = "#6f5f4e"

---@param o table The options of `animals.goat`.
---@return table
return function(o)
  local body, roll = Body.new(), parts.dice(o.seed)
  local coat = parts.shade(o.color, roll(0.93, 1.04))
  local dark = parts.shade(coat, 0.68)
  local hide = { parts.shade(coat, 0.84), coat }

  body:ball({ 0, 0.58, 0 }, { 0.38, 0.41, 0.78 }, hide, { sides = 8, roughen = 0.08 })
  body:ball({ 0, 0.6, -0.19 }, { 0.32, 0.42, 0.4 }, hide, { roughen = 0.15 })
  body:ball({ 0, 0.62, 0.22 }, { 0.32, 0.35, 0.36 }, hide)
  body:lobe({ 0, 0.775, -0.32 }, { 0, 0.765, 0.36 }, { 0.1, 0.07 }, dark)

  for side = -1, 1, 2 do
    body:hoofed_leg({ side * 0.085, 0.56, -0.22 }, { side * 0.095, 0.27, -0.22 }, { 0.15, 0.06 }, { coat, dark })
    body:hoofed_leg({ side * 0.08, 0.58, 0.22 }, { side * 0.1, 0.28, 0.31 }, { 0.18, 0.06 }, { coat, dark })
  end
  body:limb("tail", { 0, 0.72, 0.34 })
  body:lobe({ 0, 0.7, 0.32 }, { 0, 0.85, 0.47 }, { 0.08, 0.06 }, { coat, dark })

  body:limb("neck", { 0, 0.59, -0.24 })
  body:rod({ 0, 0.59, -0.23 }, { 0, 0.93, -0.45 }, { 0.25, 0.14 }, coat, { sides = 6 })
  body:limb("head", { 0, 0.91, -0.44 })
  body:ball({ 0, 0.95, -0.48 }, { 0.18, 0.19, 0.22 }, coat)
  body:rod({ 0, 0.945, -0.52 }, { 0, 0.87, -0.68 }, { 0.14, 0.085 }, coat, { sides = 6 })
  body:ball({ 0, 0.88, -0.685 }, { 0.06, 0.045, 0.04 }, "#a87a72", { sides = 4 })
  body:rod({ 0, 0.86, -0.62 }, { 0, 0.86 - roll(0.14, 0.18), -0.6 }, { 0.075, 0.01 }, dark, { sides = 4 })
  body:eyes({ 0.074, 0.975, -0.535 }, 0.038)
  local sweep = roll(0.85, 1.2)
  for side = -1, o.horns and 1 or -2, 2 do
    local horn = {}
    for step = 0, 4 do
      local angle = math.rad(step * 30 + 5)
      local up, back = 0.19 * sweep * math.sin(angle), 0.19 * sweep * (1 - math.cos(angle))
      horn[step + 1] = { side * (0.038 + step * 0.016), 0.99 + up, -0.5 + back }
    end
    body:curve(horn, { 0.06, 0.012 }, HORN)
  end
  for side = -1, 1, 2 do
    local root = { side * 0.06, 0.98, -0.45 }
    body:limb("ear", root)
    body:lobe(root, { side * 0.23, 0.965, -0.44 }, { 0.035, 0.075 }, { coat, dark })
  end
  return body:spec(o.height / 0.8)
end
