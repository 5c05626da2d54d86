-- A deer, drawn 1.1 m tall at the shoulder.

local Body = require "loam.animals.body"
local parts = require "loam.parts"

local CREAM, BONE = "#f3e8d2", "#e0d0ae"

---@param body loam.animals.Body
---@param roll fun(low: number, high: number): number
local function antlers(body, roll)
  local wide, tall = roll(0.9, 1.15), roll(0.9, 1.15)
  for side = -1, 1, 2 do
    local function at(x, y, z)
      return { side * (0.045 + x * wide), 1.44 + y * tall, -0.63 + z }
    end
    local beam = { at(0, 0, 0), at(0.1, 0.14, 0.06), at(0.21, 0.32, 0.13), at(0.24, 0.5, 0.1), at(0.2, 0.66, 0.02) }
    body:curve(beam, { 0.065, 0.022 }, BONE)
    for tine, tip in ipairs { at(0.1, 0.24, -0.14), at(0.25, 0.44, -0.09), at(0.36, 0.62, 0.15) } do
      body:rod(beam[tine + 1], tip, { 0.048, 0.012 }, BONE, { sides = 3 })
    end
  end
end

---@param o table The options of `animals.deer`.
---@return table
return function(o)
  local body, roll = Body.new(), parts.dice(o.seed)
  local coat = parts.shade(o.color, roll(0.92, 1.06))
  local dark = parts.shade(coat, 0.66)
  local hide = { parts.shade(coat, 1.22), parts.shade(coat, 0.88) }

  body:ball({ 0, 0.87, 0 }, { 0.4, 0.44, 1.02 }, hide, { sides = 8 })
  body:ball({ 0, 0.87, -0.23 }, { 0.38, 0.46, 0.52 }, hide, { sides = 8 })
  body:ball({ 0, 0.88, 0.27 }, { 0.4, 0.43, 0.5 }, hide, { sides = 8 })
  body:ball({ 0, 0.73, 0.02 }, { 0.31, 0.23, 0.62 }, CREAM)
  body:ball({ 0, 0.88, 0.44 }, { 0.27, 0.29, 0.21 }, CREAM)
  for spot = 1, o.spots and 14 or 0 do
    local side, high, z = spot % 2 * 2 - 1, (spot - 1) // 2 % 2, (spot - 1) // 2 * 0.085 - 0.24
    local at = { side * (0.165 - 0.06 * high), 0.96 + 0.075 * high, z + roll(-0.015, 0.015) }
    body:ball(at, 0.055, CREAM, { sides = 4 })
  end

  for side = -1, 1, 2 do
    body:hoofed_leg({ side * 0.1, 0.85, -0.29 }, { side * 0.11, 0.42, -0.3 }, { 0.18, 0.066 }, { coat, dark })
    body:hoofed_leg({ side * 0.095, 0.87, 0.3 }, { side * 0.12, 0.44, 0.43 }, { 0.24, 0.066 }, { coat, dark })
  end
  body:limb("tail", { 0, 1.01, 0.47 })
  body:lobe({ 0, 1.03, 0.44 }, { 0, 0.88, 0.64 }, { 0.12, 0.08 }, { coat, CREAM })

  body:limb("neck", { 0, 0.86, -0.33 })
  body:rod({ 0, 0.86, -0.31 }, { 0, 1.36, -0.6 }, { o.antlers and 0.32 or 0.26, 0.14 }, coat, { sides = 6 })
  if o.antlers then
    body:ball({ 0, 1.06, -0.5 }, { 0.27, 0.46, 0.26 }, dark, { rotate = { -25, 0, 0 }, roughen = 0.2 })
  else
    body:lobe({ 0, 1.06, -0.51 }, { 0, 1.34, -0.66 }, { 0.12, 0.08 }, CREAM)
  end

  body:limb("head", { 0, 1.34, -0.59 })
  body:ball({ 0, 1.385, -0.64 }, { 0.2, 0.2, 0.26 }, coat)
  body:rod({ 0, 1.375, -0.69 }, { 0, 1.325, -0.88 }, { 0.14, 0.075 }, { coat, hide[1] }, { sides = 6 })
  body:lobe({ 0, 1.31, -0.66 }, { 0, 1.295, -0.88 }, { 0.08, 0.05 }, CREAM)
  body:ball({ 0, 1.335, -0.885 }, { 0.065, 0.055, 0.05 }, Body.DARK, { sides = 4 })
  body:eyes({ 0.078, 1.41, -0.7 }, 0.048)
  if o.antlers then
    antlers(body, roll)
  end
  for side = -1, 1, 2 do
    local root = { side * 0.055, 1.43, -0.59 }
    body:limb("ear", root)
    body:lobe(root, { side * 0.23, 1.58, -0.56 }, { 0.045, 0.11 }, { coat, dark })
    body:lobe({ side * 0.08, 1.45, -0.602 }, { side * 0.205, 1.56, -0.58 }, { 0.025, 0.06 }, CREAM)
  end
  return body:spec(o.height / 1.1)
end
