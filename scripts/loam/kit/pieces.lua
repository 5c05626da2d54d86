-- The parts of the pieces that `base` defines as models. docs/kit.md gives the size and the origin of each.

local shapes = require "loam.kit.shapes"

local add, box = shapes.add, shapes.box
local TIMBER, BOARD, IRON = shapes.TIMBER, shapes.BOARD, shapes.IRON

---@type table<string, table[]>
local pieces = {}

---A wall's posts and top plate, round some parts. Neighbours' posts coincide, and close the corners.
---@param ... table
---@return table[]
local function framed(...)
  return {
    box(-1, 1.5, 0, 0.26, 3, 0.26, TIMBER), box(1, 1.5, 0, 0.26, 3, 0.26, TIMBER),
    box(0, 2.9, 0, 2, 0.2, 0.24, TIMBER), ...
  }
end

pieces.foundation = { box(0, -1, 0, 2.44, 2, 0.44, "#7d7a75") }
pieces.floor = {
  box(-0.667, -0.06, 0, 0.667, 0.16, 2, 1), box(0, -0.06, 0, 0.667, 0.16, 2, 0.9),
  box(0.667, -0.06, 0, 0.667, 0.16, 2, 0.96), box(0, -0.2, 0, 2, 0.14, 0.16, TIMBER),
}
pieces.wall = framed(
  box(0, 1.45, 0, 2, 2.9, 0.16, 1), box(0, 0.08, 0, 2, 0.16, 0.24, TIMBER), box(0, 0.95, 0, 2, 0.13, 0.22, TIMBER),
  box(0, 1.9, 0, 0.13, 2.5, 0.2, TIMBER, { rotate = { 0, 0, 44 } })
)
pieces.window = framed(
  box(0, 0.45, 0, 2, 0.9, 0.16, 1), box(0, 2.55, 0, 2, 0.6, 0.16, 1),
  box(-0.75, 1.6, 0, 0.5, 1.3, 0.16, 1), box(0.75, 1.6, 0, 0.5, 1.3, 0.16, 1),
  box(0, 0.08, 0, 2, 0.16, 0.24, TIMBER), box(0, 0.95, 0, 2, 0.13, 0.22, TIMBER),
  box(0, 2.25, 0, 2, 0.13, 0.22, TIMBER),
  box(-0.5, 1.6, 0, 0.1, 1.2, 0.2, TIMBER), box(0.5, 1.6, 0, 0.1, 1.2, 0.2, TIMBER),
  box(0, 1.6, 0, 0.05, 1.2, 0.06, "#e8e0cc"), box(0, 1.7, 0, 1, 0.05, 0.05, "#e8e0cc"), shapes.pane(0, 1.6, 0, 1, 1.2)
)
pieces.door = framed(
  box(0, 2.6, 0, 2, 0.5, 0.16, 1), box(-0.85, 1.15, 0, 0.3, 2.3, 0.16, 1), box(0.85, 1.15, 0, 0.3, 2.3, 0.16, 1),
  box(0, 2.34, 0, 2, 0.16, 0.24, TIMBER),
  box(-0.68, 1.15, 0, 0.12, 2.3, 0.24, TIMBER), box(0.68, 1.15, 0, 0.12, 2.3, 0.24, TIMBER),
  box(-0.74, 1.14, 0.66, 0.06, 2.16, 1.1, BOARD, { rotate = { 0, -8, 0 } })
)

pieces.stairs = {}
for step = 1, 6 do
  add(pieces.stairs, box(0, step / 4 - 0.04, 1.167 - step / 3, 1.6, 0.12, 0.36, 0.9 + step % 2 * 0.1))
end
for x = -0.8, 0.8, 1.6 do add(pieces.stairs, box(x, 0.74, 0, 0.1, 0.3, 2.4, TIMBER, { rotate = { 36.9, 0, 0 } })) end

-- The shades of a roof's courses, from the eave up.
local COURSES = { [0] = 0.9, 1, 0.92, 1.04, 0.95 }

---Adds overlapping courses to a slope that rises at 45° from z = 1. Each is half a metre of it, and 0 is the overhang.
---@param list table[]
---@param first integer
---@param last integer
---@param way 1|-1 -1 mirrors it.
---@param verge? boolean Whether it is the strip along a gable, which lies a little over the roof and has bargeboards.
---@return table[] list
local function slope(list, first, last, way, verge)
  local width, lift = verge and 1.1 or 2.04, verge and 0.17 or 0.14
  for course = first, last do
    local run = course / 2 - 0.25
    add(list, box(0, run + lift, (1 - run) * way, width, 0.14, 0.8, COURSES[course], { rotate = { 39 * way, 0, 0 } }))
  end
  local middle, length = (first + last - 1) / 4, (last - first + 1) * 0.72
  for x = -0.5, verge and 0.5 or -1 do
    add(list, box(x, middle - 0.02, (1 - middle) * way, 0.12, 0.24, length, TIMBER, { rotate = { 45 * way, 0, 0 } }))
  end
  return list
end

pieces.roof = slope({}, 1, 4, 1)
pieces.eave = slope({}, 0, 4, 1)
pieces.roof_peak = slope(slope({}, 1, 2, 1), 1, 2, -1)
pieces.verge = slope({}, 0, 4, 1, true)
pieces.verge_peak = slope(slope({}, 1, 2, 1, true), 1, 2, -1, true)
pieces.ridge = { box(0, 0.14, 0, 3.2, 0.34, 0.34, 0.74, { rotate = { 45, 0, 0 } }) }
pieces.gable = { box(0, 1.05, 0, 0.16, 2.1, 2.1, 1, { shape = "wedge" }), box(0, 1, -1, 0.24, 2, 0.2, TIMBER) }
pieces.gable_peak = {
  box(0, 0.55, 0.55, 0.16, 1.1, 1.1, 1, { shape = "wedge" }),
  box(0, 0.55, -0.55, 0.16, 1.1, 1.1, 1, { shape = "wedge", rotate = { 0, 180, 0 } }),
}
pieces.attic = {
  box(0, 1, 0, 0.16, 2, 2, 1), box(0, 1.92, 0, 0.22, 0.16, 2, TIMBER),
  box(0, 0.95, 0, 0.22, 0.9, 0.76, TIMBER), box(0, 0.95, 0, 0.24, 0.68, 0.54, "#232a36"),
}

pieces.fence = {
  box(-1, 0.2, 0, 0.14, 1.8, 0.14, TIMBER), box(1, 0.2, 0, 0.14, 1.8, 0.14, TIMBER),
  box(0, 0.9, 0, 2, 0.12, 0.06, 0.95), box(0, 0.48, 0, 2, 0.12, 0.06, 0.85),
}
pieces.lamp = {
  box(0, -0.2, 0, 0.03, 0.4, 0.03, IRON), box(0, -0.43, 0, 0.34, 0.12, 0.34, IRON, { taper = 0.2 }),
  box(0, -0.62, 0, 0.17, 0.26, 0.17, "#ffe6ae", { glow = 1, taper = 1.3 }),
}

pieces.bridge_span = {
  box(0, -0.1, -1.5, 4.5, 0.2, 1, "#a58155"), box(0, -0.1, -0.5, 4.5, 0.2, 1, "#96734a"),
  box(0, -0.1, 0.5, 4.5, 0.2, 1, "#a07b50"), box(0, -0.1, 1.5, 4.5, 0.2, 1, "#8f6d46"),
  box(0, -0.7, 0, 4.9, 0.3, 0.5, TIMBER),
}
for x = -2.1, 2.1, 4.2 do
  add(
    pieces.bridge_span,
    box(x, -0.36, 0, 0.3, 0.4, 4, TIMBER), box(x, -6.8, 0, 0.7, 12, 0.9, "#85817a", { taper = 0.75 }),
    box(x, 1.02, 0, 0.16, 0.12, 4, BOARD), box(x, 0.52, 0, 0.08, 0.12, 4, BOARD),
    box(x, 0.5, -1, 0.2, 1.36, 0.2, TIMBER), box(x, 0.5, 1, 0.2, 1.36, 0.2, TIMBER)
  )
end

return pieces
