-- Copying and showing values, for the engine.

local engine = ...

local real_next, ordered_keys = engine.real_next, engine.ordered_keys

---Copies plain tables, and those inside them.
---@param value any
---@param copies table<table, table>
---@return any
local function copy(value, copies)
  if type(value) ~= "table" then return value end
  if copies[value] then return copies[value] end
  local result = {}
  copies[value] = result
  for key, inner in real_next, value do result[key] = copy(inner, copies) end
  return result
end

---A value as the console shows it.
---@param value any
---@param depth integer How many tables deep to look.
---@return string
local function inspect(value, depth)
  if type(value) ~= "table" or getmetatable(value) ~= nil then return tostring(value) end
  if depth == 0 then return "{...}" end
  local entries = {}
  for i, key in ipairs(ordered_keys(value)) do
    entries[i] = i > 20 and "..." or (key == i and "" or tostring(key) .. " = ") .. inspect(value[key], depth - 1)
    if i > 20 then break end
  end
  return "{ " .. table.concat(entries, ", ") .. " }"
end

function engine.copy(value) return copy(value, {}) end
function engine.inspect(value) return inspect(value, 2) end
