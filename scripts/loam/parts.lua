-- Pieces to build models from. A heading is in degrees about y, from +z towards +x.

local parts = {}

---@alias loam.parts.Point [number, number, number]

---A source of numbers between two bounds, the same for the same seed. It leaves `math.random` alone.
---@param seed number
---@return fun(low: number, high: number): number
function parts.dice(seed)
  local state = math.floor(seed)
  return function(low, high)
    state = state + 0x9e3779b97f4a7c15
    local bits = (state ~ (state >> 30)) * 0xbf58476d1ce4e5b9
    bits = (bits ~ (bits >> 27)) * 0x94d049bb133111eb
    return low + (high - low) * ((bits >> 11) / (1 << 53))
  end
end

---A colour made darker by a factor under 1, or lighter by one over it.
---@param color string `"#rrggbb"` or `"#rgb"`
---@param factor number
---@return string
function parts.shade(color, factor)
  local digits = type(color) == "string" and color:match("^#(%x+)$") or ""
  if #digits ~= 3 and #digits ~= 6 then
    error(('`%s` is not a colour; write one as "#5c9e3a"'):format(tostring(color)), 2)
  end
  digits = #digits == 3 and digits:gsub(".", "%0%0") or digits
  return "#" .. digits:gsub("..", function(pair)
    return ("%02x"):format(math.min(255, math.floor(tonumber(pair, 16) * factor + 0.5)))
  end)
end

---The point `radius` from the model's axis along a heading, at a height.
---@param heading number
---@param radius number
---@param height number
---@return loam.parts.Point
function parts.around(heading, radius, height)
  return { math.sin(math.rad(heading)) * radius, height, math.cos(math.rad(heading)) * radius }
end

---Makes a part reach from one point to another, by giving it `at`, `size` and `rotate`.
---@param from loam.parts.Point
---@param to loam.parts.Point
---@param width number
---@param part table Its other keys. Its `shape` is `"cylinder"` unless given.
---@return table part
function parts.limb(from, to, width, part)
  local dx, dy, dz = to[1] - from[1], to[2] - from[2], to[3] - from[3]
  local across = math.sqrt(dx * dx + dz * dz)
  part.shape = part.shape or "cylinder"
  part.at = { from[1] + dx / 2, from[2] + dy / 2, from[3] + dz / 2 }
  part.size = { width, math.sqrt(across * across + dy * dy), width }
  part.rotate = { math.deg(math.atan(across, dy)), math.deg(math.atan(dx, dz)), 0 }
  return part
end

---Makes a part a blade that grows from `root`: `lean` degrees from upright along a heading, and then drooping.
---@param root loam.parts.Point
---@param form { heading: number, lean: number, length: number, width: number, droop: number }
---@param part table Its other keys.
---@return table part
function parts.leaf(root, form, part)
  local sin, cos = math.sin(math.rad(form.lean)), math.cos(math.rad(form.lean))
  local middle = parts.around(
    form.heading,
    (sin * form.length + cos * form.droop) / 2,
    (cos * form.length - sin * form.droop) / 2
  )
  part.shape = "blade"
  part.at = { root[1] + middle[1], root[2] + middle[2], root[3] + middle[3] }
  part.size = { form.width, form.length, form.droop }
  part.rotate = { form.lean, form.heading, 0 }
  return part
end

---A rough ball that is darker underneath: a clump of leaves, or a stone.
---@param at loam.parts.Point
---@param size number|loam.parts.Point
---@param color string
---@param sides integer
---@return table part
function parts.lump(at, size, color, sides)
  local under, over = parts.shade(color, 0.78), parts.shade(color, 1.14)
  return { shape = "sphere", at = at, size = size, color = under, tip = over, sides = sides, roughen = 0.3 }
end

return parts
