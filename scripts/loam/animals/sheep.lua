-- A sheep, drawn 0.85 m tall at the shoulder.

local Body = require "loam.animals.body"
local parts = require "loam.parts"

local HORN = "#a98a5c"

---@param o table The options of `animals.sheep`.
---@return table
return function(o)
  local body, roll = Body.new(), parts.dice(o.seed)
  local function wool(at, size, sides)
    local color = parts.shade(o.color, roll(0.95, 1.02))
    body:ball(at, size, { parts.shade(color, 0.86), color }, { sides = sides or 7, roughen = 0.1 })
  end

  wool({ 0, 0.57, 0 }, { 0.58, 0.54, 0.92 }, 8)
  for row = -1, 1 do
    wool({ roll(-0.03, 0.03), 0.69, row * 0.21 }, { 0.38, roll(0.3, 0.35), 0.36 })
    for side = -1, 1, 2 do
      wool({ side * 0.15, 0.55 + roll(-0.03, 0.03), row * 0.24 }, roll(0.36, 0.4))
    end
  end

  for side = -1, 1, 2 do
    body:hoofed_leg({ side * 0.13, 0.46, -0.23 }, { side * 0.13, 0.22, -0.23 }, { 0.11, 0.065 }, { o.face, o.face })
    body:hoofed_leg({ side * 0.13, 0.46, 0.24 }, { side * 0.13, 0.22, 0.28 }, { 0.13, 0.065 }, { o.face, o.face })
  end
  body:limb("tail", { 0, 0.66, 0.4 })
  wool({ 0, 0.6, 0.48 }, { 0.13, 0.19, 0.14 }, 5)

  body:limb("neck", { 0, 0.53, -0.27 })
  wool({ 0, 0.65, -0.38 }, { 0.3, 0.36, 0.33 })
  body:limb("head", { 0, 0.76, -0.5 })
  body:ball({ 0, 0.77, -0.57 }, { 0.21, 0.22, 0.24 }, o.face)
  body:ball({ 0, 0.725, -0.67 }, { 0.15, 0.145, 0.2 }, o.face)
  body:ball({ 0, 0.74, -0.76 }, { 0.05, 0.035, 0.03 }, "#c98f86", { sides = 4 })
  body:eyes({ 0.08, 0.8, -0.645 }, 0.036, "#fffaf0")
  wool({ 0, 0.875, -0.545 }, { 0.2, 0.13, 0.2 }, 6)
  for side = -1, o.horns and 1 or -2, 2 do
    local curl = {}
    for step = 0, 7 do
      local angle, radius = math.rad(step * 48 - 20), 0.115 - step * 0.006
      local up, back = radius * math.cos(angle), radius * math.sin(angle)
      curl[step + 1] = { side * (0.08 + step * 0.024), 0.8 + up, -0.54 + back }
    end
    body:curve(curl, { 0.1, 0.035 }, HORN)
  end
  for side = -1, 1, 2 do
    local root = { side * 0.07, 0.81, -0.54 }
    body:limb("ear", root)
    body:lobe(root, { side * 0.25, 0.77, -0.53 }, { 0.04, 0.08 }, o.face)
  end
  return body:spec(o.height / 0.85)
end
