-- Short ways to write the parts of the kit's pieces.

local shapes = {}

shapes.TIMBER, shapes.BOARD, shapes.IRON = "#54392a", "#8f6a42", "#33343c"

---A colour, or a number: that shade of the material which the piece is placed with.
---@alias loam.kit.Look string|number

---A box, by its centre and its extents.
---@param x number
---@param y number
---@param z number
---@param width number
---@param height number
---@param depth number
---@param look loam.kit.Look
---@param more? table Its other keys, which may give it another `shape`.
---@return table part
function shapes.box(x, y, z, width, height, depth, look, more)
  local part = more or {}
  part.shape, part.at, part.size = part.shape or "box", { x, y, z }, { width, height, depth }
  part[type(look) == "string" and "color" or "shade"] = look
  return part
end

---An upright cylinder, by the middle of its underside.
---@param x number
---@param y number
---@param z number
---@param width number
---@param height number
---@param look loam.kit.Look
---@param more? table
---@return table part
function shapes.drum(x, y, z, width, height, look, more)
  more = more or {}
  more.shape = more.shape or "cylinder"
  return shapes.box(x, y + height / 2, z, width, height, width, look, more)
end

---The light in a window from dusk to dawn, by its centre. It is seen from -z.
---@param x number
---@param y number
---@param z number
---@param width number
---@param height number
---@param more? table
---@return table part
function shapes.pane(x, y, z, width, height, more)
  more = more or {}
  more.night, more.glow, more.tip = true, 0.8, "#ffd488"
  return shapes.box(x, y, z, width, height, 0, "#ffb050", more)
end

---Adds parts to a list.
---@param list table[]
---@param ... table
---@return table[] list
function shapes.add(list, ...)
  return table.move({ ... }, 1, select("#", ...), #list + 1, list)
end

return shapes
