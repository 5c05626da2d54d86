-- One order for keys and for sorts. Lua's own follows addresses and the clock.
-- luacheck: globals next pairs table

local engine = ...

local getmetatable, rawget, tostring, type = getmetatable, rawget, tostring, type
local expect, real_next, real_concat, real_sort = engine.expect, next, table.concat, table.sort

---@param a any
---@param b any
---@return boolean
local function ascending(a, b) return a < b end

---A stable merge sort.
---@param list any[]
---@param less? fun(a: any, b: any): boolean
local function sort(list, less)
  expect(list, "table", 1, "sort")
  less = less or ascending
  expect(less, "function", 2, "sort")
  local count, from, to, width = #list, {}, {}, 1
  for i = 1, count do from[i] = list[i] end
  while width < count do
    for start = 1, count, 2 * width do
      local middle = start + width <= count and start + width or count + 1
      local stop = middle + width <= count and middle + width or count + 1
      local left, right = start, middle
      for i = start, stop - 1 do
        if left < middle and (right == stop or not less(from[right], from[left])) then
          to[i], left = from[left], left + 1
        else
          to[i], right = from[right], right + 1
        end
      end
    end
    from, to, width = to, from, 2 * width
  end
  for i = 1, count do list[i] = from[i] end
end
table.sort = sort

---What a value holds, as text. An address differs from run to run, so keys that are objects are ordered by this.
---@param value any
---@param depth integer
---@return string
local function likeness(value, depth)
  local kind = type(value)
  if kind == "table" and depth > 0 then
    local entries = {}
    for key, inner in real_next, value do
      entries[#entries + 1] = likeness(key, 0) .. "=" .. likeness(inner, depth - 1)
    end
    real_sort(entries)
    return "{" .. real_concat(entries, ",") .. "}"
  end
  return (kind == "table" or kind == "function" or kind == "thread") and kind or tostring(value)
end

---A table's keys: numbers, then strings, then the rest.
---@param map table
---@return any[]
local function ordered_keys(map)
  local keys, strings, others, likenesses = {}, {}, {}, {}
  local count, is_sequence = 0, true
  for key, value in real_next, map do
    local kind = type(key)
    if kind == "number" then
      count = count + 1
      keys[count], is_sequence = key, is_sequence and key == count
    elseif kind == "string" then
      strings[#strings + 1] = key
    else
      others[#others + 1], likenesses[key] = key, likeness(key, 2) .. likeness(value, 1)
    end
  end
  -- No two of these keys are equal, so the pivots that Lua's own sort picks cannot show.
  if not is_sequence then real_sort(keys) end
  real_sort(strings)
  if others[2] ~= nil then sort(others, function(a, b) return likenesses[a] < likenesses[b] end) end
  for i = 1, #strings do keys[count + i] = strings[i] end
  for i = 1, #others do keys[count + #strings + i] = others[i] end
  return keys
end

function pairs(map)
  -- `getmetatable` gives what `__metatable` says, which may be anything.
  local metatable = type(map) == "table" and getmetatable(map) ~= nil and engine.real_metatable(map)
  local custom = metatable and rawget(metatable, "__pairs")
  if custom then return custom(map) end
  expect(map, "table", 1, "pairs")
  local keys, i = ordered_keys(map), 0
  return function()
    repeat i = i + 1 until keys[i] == nil or rawget(map, keys[i]) ~= nil
    if keys[i] ~= nil then return keys[i], rawget(map, keys[i]) end
  end, map, nil
end

---For each table that `next` is going through, the key after each key.
local successors = setmetatable({}, { __mode = "k" })

---The first of `ordered_keys`, without sorting them.
---@param map table
---@return any
local function first_key(map)
  local number, text
  for key in real_next, map do
    if type(key) == "number" and (number == nil or key < number) then number = key end
    if type(key) == "string" and (text == nil or key < text) then text = key end
  end
  return number or text or ordered_keys(map)[1]
end

---@param map table
---@param current any A key that may have been cleared since `next` gave it.
---@return table<any, any> after The last key has `successors` after it.
local function link_keys(map, current)
  local present, after = { [current] = true }, {}
  for key, value in real_next, map do present[key] = value end
  local keys = ordered_keys(present)
  for i = 1, #keys do after[keys[i]] = keys[i + 1] == nil and successors or keys[i + 1] end
  return after
end

function next(map, key)
  expect(map, "table", 1, "next")
  if key == nil then
    successors[map], key = nil, first_key(map)
  else
    if successors[map] == nil or successors[map][key] == nil then successors[map] = link_keys(map, key) end
    local after = successors[map]
    repeat key = after[key] until key == successors or rawget(map, key) ~= nil
  end
  if key == nil or key == successors then return nil end
  return key, rawget(map, key)
end

engine.real_next, engine.ordered_keys = real_next, ordered_keys
