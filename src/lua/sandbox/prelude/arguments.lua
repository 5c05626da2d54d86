-- Checks of arguments, which fail in the words of Lua's own library.

local engine = ...

---Raises the error that Lua's own library gives for an argument of the wrong type.
---@param value any
---@param wanted string
---@param position integer
---@param name string
function engine.expect(value, wanted, position, name)
  local kind = type(value)
  if kind ~= wanted and not (wanted == "string" and kind == "number") then
    error(("bad argument #%d to '%s' (%s expected, got %s)"):format(position, name, wanted, kind), 3)
  end
end

---@param value any
---@param position integer
---@param name string
---@return integer
function engine.whole(value, position, name)
  return math.tointeger(value)
    or error(("bad argument #%d to '%s' (a whole number expected)"):format(position, name), 3)
end
