-- The parts of walls of stone and of boards, and of what towers and ruins are made of.

local parts = require "loam.parts"
local shapes = require "loam.kit.shapes"

local add, box, drum = shapes.add, shapes.box, shapes.drum
local TIMBER, BOARD = shapes.TIMBER, shapes.BOARD
local DRESSED, MOSS, THICK = "#b3ab9b", "#5f8438", 0.32

---@type table<string, table[]>
local pieces = {}

---A single stone that stands a little proud of both faces of a wall.
---@param x number
---@param y number
---@param width number
---@param shade number
---@return table part
local function stone(x, y, width, shade)
  return box(x, y, 0, width, 0.26, THICK + 0.06, shade)
end

pieces.stone_wall = {
  box(0, 1.5, 0, 2, 3, THICK, 1), stone(-0.45, 0.45, 0.6, 0.84), stone(-0.1, 0.73, 0.5, 1.1),
  stone(0.55, 1.5, 0.55, 0.9), stone(-0.5, 2.2, 0.5, 1.08), stone(0.3, 2.62, 0.6, 0.88),
}
pieces.stone_window = {
  box(0, 0.5, 0, 2, 1, THICK, 1), box(0, 2.6, 0, 2, 0.8, THICK, 1),
  box(-0.73, 1.6, 0, 0.54, 1.2, THICK, 1), box(0.73, 1.6, 0, 0.54, 1.2, THICK, 1), stone(0.45, 0.4, 0.6, 0.87),
  box(0, 0.96, 0, 1.2, 0.12, 0.5, DRESSED), box(0, 2.3, 0, 1.3, 0.24, 0.4, DRESSED),
}
pieces.stone_slit = { table.unpack(pieces.stone_window) }
add(pieces.stone_window, box(0, 1.6, 0, 0.05, 1.2, 0.06, "#e8e0cc"), box(0, 1.7, 0, 0.92, 0.05, 0.05, "#e8e0cc"))
add(pieces.stone_window, shapes.pane(0, 1.6, 0, 0.92, 1.2))
add(pieces.stone_slit, box(-0.33, 1.6, 0, 0.26, 1.2, 0.28, 0.9), box(0.33, 1.6, 0, 0.26, 1.2, 0.28, 0.9))
pieces.arch = { box(0, 2.75, 0, 2, 0.5, THICK, 1), box(0, 2.55, 0, 0.8, 0.3, 0.44, DRESSED) }
for way = -1, 1, 2 do
  add(
    pieces.arch,
    box(0.86 * way, 1.25, 0, 0.28, 2.5, THICK, 1), box(0.74 * way, 1.05, 0, 0.24, 2.1, 0.42, DRESSED),
    box(0.55 * way, 2.34, 0, 0.74, 0.28, 0.4, DRESSED, { rotate = { 0, 0, -42 * way } })
  )
end
pieces.stone_door = { table.unpack(pieces.arch) }
add(pieces.stone_door, box(-0.74, 1.14, 0.76, 0.06, 2.16, 1.1, BOARD, { rotate = { 0, -8, 0 } }))

-- Quoins, for where two walls meet.
pieces.stone_corner = {}
for course = 0, 4 do
  local width = course % 2 == 0 and 0.62 or 0.5
  add(pieces.stone_corner, box(0, 0.3 + course * 0.6, 0, width, 0.6, width, course % 2 == 0 and 0.86 or 1.1))
end

pieces.battlement = {
  box(0, -0.2, -0.1, 2.7, 0.4, 0.6, 0.86), box(0, 0.4, -0.2, 2.72, 0.8, THICK, 1),
  box(-1, 1.1, -0.2, 0.72, 0.6, THICK, 1), box(1, 1.1, -0.2, 0.72, 0.6, THICK, 1),
  box(0, 1.1, -0.2, 0.5, 0.6, THICK, 1),
}
pieces.spire = {
  box(0, 0.1, 0, 2.5, 0.5, 2.5, 0.9, { taper = 0.68 }), box(0, 0.85, 0, 1.76, 1, 1.76, 1, { taper = 0.62 }),
  box(0, 2.6, 0, 1.16, 2.6, 1.16, 0.93, { taper = 0 }), box(0, 4, 0, 0.05, 0.6, 0.05, "#d9b24a"),
}
pieces.chimney = {
  box(0, 1.4, 0, 0.9, 2.8, 1.1, 1), box(0, 2.87, 0, 1.04, 0.2, 1.24, 0.8), box(0, 3.1, 0, 0.4, 0.4, 0.5, "#5b4038"),
  box(0, 1.9, 0.2, 0.95, 0.24, 0.75, 0.86), box(0, 0.8, -0.25, 0.95, 0.24, 0.65, 1.1),
}

---Adds boards that lie on each other.
---@param list table[]
---@param x number
---@param width number
---@param first integer
---@param last integer Board 6 reaches the top of a wall.
---@return table[] list
local function boards(list, x, width, first, last)
  for board = first, last do
    add(list, box(x, board / 2 - 0.25, 0, width, 0.5, 0.2 + board % 2 * 0.05, 0.86 + board * 7 % 4 * 0.05))
  end
  return list
end

pieces.board_corner = { box(0, 1.5, 0, 0.36, 3, 0.36, TIMBER) }
pieces.board_wall = boards({}, 0, 2, 1, 6)
pieces.board_window = {
  box(-0.75, 1.5, 0, 0.5, 1, 0.2, 0.95), box(0.75, 1.5, 0, 0.5, 1, 0.2, 0.95), box(0, 1, 0, 1.2, 0.1, 0.34, "#e8e0cc"),
  box(0, 2, 0, 1.2, 0.1, 0.3, "#e8e0cc"), box(0, 1.5, 0, 0.06, 1, 0.06, "#e8e0cc"), shapes.pane(0, 1.5, 0, 1, 1),
}
boards(boards(pieces.board_window, 0, 2, 1, 2), 0, 2, 5, 6)
pieces.board_door = boards({ box(0, 2.45, 0, 2, 0.2, 0.32, TIMBER) }, 0, 2, 6, 6)
for way = -1, 1, 2 do
  add(pieces.board_door, box(0.88 * way, 1.2, 0, 0.24, 2.4, 0.3, TIMBER))
  add(pieces.board_door, box(1.3 * way, 1.2, -0.2, 0.8, 2.3, 0.06, BOARD))
end

-- What is left of a wall: each falls in steps towards +x.
for name, heights in pairs { broken_wall = { 2.9, 2.35, 1.45, 1.05 }, low_wall = { 0.8, 1.15, 0.6, 0.35 } } do
  pieces[name] = { stone(-0.5, 0.4, 0.6, 0.85) }
  for index, height in ipairs(heights) do
    add(pieces[name], box(index / 2 - 1.25, height / 2, 0, 0.5, height, THICK, 1))
  end
  add(pieces[name], box(0.25, heights[3], 0, 0.56, 0.14, 0.42, MOSS, { roughen = 0.4 }))
end

pieces.column = {
  box(0, -0.3, 0, 0.9, 1.2, 0.9, 0.88), drum(0, 0.3, 0, 0.62, 1.3, 1.08), drum(0.02, 1.6, 0, 0.58, 1.1, 0.98),
  drum(0, 2.7, 0.02, 0.56, 0.5, 1.05, { roughen = 0.4 }),
}
pieces.flagstones = {
  box(-0.45, -0.2, -0.5, 0.95, 0.56, 0.85, 0.95, { roughen = 0.06 }), box(0.52, -0.2, -0.3, 0.8, 0.52, 1.1, 1.08),
  box(-0.2, -0.2, 0.52, 1.1, 0.5, 0.8, 0.86, { rotate = { 0, 9, 0 } }),
}
pieces.rubble, pieces.ivy = {}, {}
local roll = parts.dice(4)
for index = 1, 5 do
  local at, turn = parts.around(index * 150, index * 0.17, 0), { roll(-20, 20), roll(0, 90), roll(-20, 20) }
  add(pieces.rubble, box(at[1], 0.3 - index * 0.05, at[3], 0.7, 0.4, 0.45, roll(0.8, 1.1), { rotate = turn }))
  local size = { 1.5 - index * 0.17, 1, 0.62 }
  add(pieces.ivy, parts.lump({ roll(-0.45, 0.45), index * 0.55 - 0.4, 0 }, size, "#4a7d33", 5))
end

return pieces
