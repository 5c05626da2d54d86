-- Gathers an animal's parts, limb by limb.

local parts = require "loam.parts"

---@class loam.animals.Body
---@field list table[]
---@field kind string?
---@field pivot loam.parts.Point?
local Body = {}
Body.__index = Body

Body.DARK = "#241c18"

---@return loam.animals.Body
function Body.new()
  return setmetatable({ list = {} }, Body)
end

---The parts that follow are in this limb.
---@param kind string
---@param pivot loam.parts.Point
function Body:limb(kind, pivot)
  self.kind, self.pivot = kind, pivot
end

---@param part table
---@param color string|[string, string] One colour, or those of its bottom and its top.
---@param more table? Other keys.
function Body:add(part, color, more)
  local fades = type(color) == "table"
  part.color, part.tip = fades and color[1] or color, fades and color[2] or nil
  part.limb, part.pivot = self.kind, self.pivot
  for key, value in pairs(more or {}) do
    part[key] = value
  end
  self.list[#self.list + 1] = part
end

---@param at loam.parts.Point
---@param size number|loam.parts.Point
---@param color string|[string, string]
---@param more table?
function Body:ball(at, size, color, more)
  self:add({ shape = "sphere", at = at, size = size, sides = 6 }, color, more)
end

---@param at loam.parts.Point
---@param size number|loam.parts.Point
---@param color string|[string, string]
---@param more table?
function Body:box(at, size, color, more)
  self:add({ shape = "box", at = at, size = size }, color, more)
end

---A cylinder from one point to another, with a width at each.
---@param from loam.parts.Point
---@param to loam.parts.Point
---@param widths [number, number]
---@param color string|[string, string]
---@param more table?
function Body:rod(from, to, widths, color, more)
  self:add(parts.limb(from, to, widths[1], { sides = 5, taper = widths[2] / widths[1] }), color, more)
end

---Rods through some points, which narrow from one width to another: a horn, or the beam of an antler.
---@param points loam.parts.Point[]
---@param widths [number, number]
---@param color string
function Body:curve(points, widths, color)
  local step = (widths[2] - widths[1]) / (#points - 1)
  for index = 1, #points - 1 do
    local width = widths[1] + step * (index - 1)
    self:rod(points[index], points[index + 1], { width, width + 0.8 * step }, color, { sides = 4 })
  end
end

---A flat, pointed oval from one point to another: an ear, a fin or a feather.
---@param from loam.parts.Point
---@param to loam.parts.Point
---@param across [number, number] Its size across: level, and then the other way.
---@param color string|[string, string]
function Body:lobe(from, to, across, color)
  local part = parts.limb(from, to, 0, { shape = "sphere", sides = 4 })
  part.size = { across[1], part.size[2], across[2] }
  self:add(part, color)
end

---A leg, and a shin with a hoof under it.
---@param hip loam.parts.Point
---@param knee loam.parts.Point
---@param widths [number, number] At the hip and at the knee.
---@param colors [string, string] The same.
function Body:hoofed_leg(hip, knee, widths, colors)
  local thin, z = widths[2], (hip[3] + knee[3]) / 2
  self:limb("leg", hip)
  self:rod(hip, knee, widths, colors)
  self:limb("shin", knee)
  self:ball(knee, thin * 1.2, colors[2], { sides = 4 })
  self:rod(knee, { knee[1], thin * 0.8, z }, { thin * 0.9, thin * 0.75 }, colors[2], { sides = 4 })
  self:box({ knee[1], thin / 2, z - thin * 0.1 }, { thin * 0.85, thin, thin * 1.05 }, Body.DARK, { taper = 0.75 })
end

---A pair of eyes, of which this is the right one.
---@param at loam.parts.Point
---@param size number
---@param white string? The colour of a ring round each.
function Body:eyes(at, size, white)
  for side = -1, 1, 2 do
    self:ball({ side * at[1], at[2], at[3] }, size, Body.DARK, { sides = 4 })
    if white then
      self:ball({ side * (at[1] - size * 0.3), at[2], at[3] + size * 0.22 }, size * 1.35, white, { sides = 5 })
    end
  end
end

---The spec for `loam.model`, with every length multiplied by `scale`.
---@param scale number
---@return table
function Body:spec(scale)
  local function scaled(value)
    return type(value) == "table" and { value[1] * scale, value[2] * scale, value[3] * scale } or value * scale
  end
  for _, part in ipairs(self.list) do
    part.at, part.size, part.pivot = scaled(part.at), scaled(part.size), part.pivot and scaled(part.pivot)
  end
  return { parts = self.list }
end

return Body
