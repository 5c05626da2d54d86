-- Replaces the parts of Lua's library that could outlast the time limit, or give another result on another run.
-- It runs once in each state, on the real globals, which mods get copies of.
-- luacheck: globals coroutine next pairs pcall setmetatable string table xpcall

---@class Host
---@field locate fun(failure: any): any Gives an engine's error the line at which it was raised.
---@field explain fun(failure: any): any Makes a report of any error.
---@field panicked fun(): string
---@field caught fun(failure: any): any The error as a mod may see it. It raises one that no mod may catch.
---@field is_stopped fun(): boolean
---@field search fun(text: string, pattern: string, from: integer, last_end: integer?, anchors: boolean): ...
local host = ...

local error, getmetatable, rawget, select, tostring, type = error, getmetatable, rawget, select, tostring, type
local real_next, real_setmetatable, real_pcall, real_xpcall = next, setmetatable, pcall, xpcall
local create, resume, wrap, close = coroutine.create, coroutine.resume, coroutine.wrap, coroutine.close
local real_concat, real_sort, real_rep, sub = table.concat, table.sort, string.rep, string.sub
local tointeger = math.tointeger

---Raises the error that Lua's own library gives for an argument of the wrong type.
---@param value any
---@param wanted string
---@param position integer
---@param name string
local function expect(value, wanted, position, name)
  local kind = type(value)
  if kind ~= wanted and not (wanted == "string" and kind == "number") then
    error(("bad argument #%d to '%s' (%s expected, got %s)"):format(position, name, wanted, kind), 3)
  end
end

-- Catching errors -----------------------------------------------------------------------------------------------------

---A Rust panic is resumed when it is handed back to Rust, and a message handler must not fail.
---@param handler fun(failure: any): any
---@return fun(failure: any): any
local function shielded(handler)
  return function(failure)
    local ok, result = real_pcall(handler, failure)
    if ok then return result end
    return type(result) == "userdata" and host.panicked() or failure
  end
end
local locate = shielded(host.locate)

---@param ok boolean
---@return boolean, any ...
local function settle(ok, ...)
  if ok then return true, ... end
  return false, host.caught((...))
end

---@param ok boolean
---@return any ...
local function rethrow(ok, ...)
  if ok then return ... end
  error((...), 0)
end

function pcall(body, ...)
  return settle(real_xpcall(body, locate, ...))
end

-- A handler that the time limit's own error calls runs with no hook, so the mod's is skipped then.
function xpcall(body, handler, ...)
  expect(handler, "function", 2, "xpcall")
  return settle(real_xpcall(body, function(failure)
    if host.is_stopped() then return failure end
    return handler(host.caught(locate(failure)))
  end, ...))
end

---A coroutine that dies in the hook would run its `__close` handlers with no hook. This one unwinds before it dies.
---@param body function
---@return function
local function guarded(body)
  return function(...) return rethrow(real_xpcall(body, locate, ...)) end
end

function coroutine.create(body)
  expect(body, "function", 1, "create")
  return create(guarded(body))
end

function coroutine.wrap(body)
  expect(body, "function", 1, "wrap")
  return wrap(guarded(body))
end

function coroutine.resume(...) return settle(resume(...)) end
function coroutine.close(thread) return settle(close(thread)) end

function setmetatable(value, metatable)
  if type(metatable) == "table" and rawget(metatable, "__gc") ~= nil then
    error("`__gc` is not available to mods, because no time limit reaches it", 2)
  end
  return real_setmetatable(value, metatable)
end

-- Fixed orders --------------------------------------------------------------------------------------------------------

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
  local metatable = getmetatable(map)
  local custom = type(metatable) == "table" and rawget(metatable, "__pairs")
  if custom then return custom(map) end
  expect(map, "table", 1, "pairs")
  local keys, i = ordered_keys(map), 0
  return function()
    repeat i = i + 1 until keys[i] == nil or rawget(map, keys[i]) ~= nil
    if keys[i] ~= nil then return keys[i], rawget(map, keys[i]) end
  end, map, nil
end

---For each table that `next` is going through, the key after each key.
local successors = real_setmetatable({}, { __mode = "k" })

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

-- Loops that the hook must be able to stop ----------------------------------------------------------------------------

---@param value any
---@param position integer
---@param name string
---@return integer
local function whole(value, position, name)
  return tointeger(value) or error(("bad argument #%d to '%s' (a whole number expected)"):format(position, name), 3)
end

function table.insert(list, ...)
  expect(list, "table", 1, "insert")
  local count, given = #list, select("#", ...)
  if given == 1 then
    list[count + 1] = ...
    return
  end
  if given ~= 2 then error("wrong number of arguments to 'insert'", 2) end
  local position, value = whole(..., 2, "insert"), select(2, ...)
  if position < 1 or position > count + 1 then error("bad argument #2 to 'insert' (position out of bounds)", 2) end
  for i = count, position, -1 do list[i + 1] = list[i] end
  list[position] = value
end

function table.remove(list, position)
  expect(list, "table", 1, "remove")
  local count = #list
  position = whole(position or count, 2, "remove")
  if position ~= count and (position < 1 or position > count + 1) then
    error("bad argument #2 to 'remove' (position out of bounds)", 2)
  end
  local value = list[position]
  for i = position, count - 1 do list[i] = list[i + 1] end
  list[position > count and position or count] = nil
  return value
end

function table.move(from, first, last, start, to)
  to = to or from
  expect(from, "table", 1, "move")
  expect(to, "table", 5, "move")
  first, last, start = whole(first, 2, "move"), whole(last, 3, "move"), whole(start, 4, "move")
  if last - first >= 1 << 26 then error("bad argument #3 to 'move' (too many elements to move)", 2) end
  if start > last or start <= first or to ~= from then
    for i = first, last do to[start + i - first] = from[i] end
  else
    for i = last, first, -1 do to[start + i - first] = from[i] end
  end
  return to
end

function table.concat(list, separator, first, last)
  expect(list, "table", 1, "concat")
  first, last = whole(first or 1, 3, "concat"), whole(last or #list, 4, "concat")
  if getmetatable(list) == nil then return real_concat(list, separator, first, last) end
  local plain = {}
  for i = first, last do plain[i] = list[i] end
  return real_concat(plain, separator, first, last)
end

function string.rep(text, count, separator)
  if text == "" and (separator or "") == "" then return "" end
  return real_rep(text, count, separator)
end

function string.gmatch(text, pattern, from)
  expect(text, "string", 1, "gmatch")
  expect(pattern, "string", 2, "gmatch")
  local last_end
  local function found(start, stop, ...)
    if not start then return nil end
    from, last_end = stop + 1, stop
    return ...
  end
  return function() return found(host.search(text, pattern, from or 1, last_end, false)) end
end

---What `gsub` puts in place of a match, if its replacement is a string.
---@param template string
---@param matched string
---@param ... string|integer The captures.
---@return string
local function expand(template, matched, ...)
  local pieces, from = {}, 1
  for at, mark in template:gmatch("()%%(.?)") do
    local piece = mark == "%" and "%" or mark == "0" and matched or tointeger(mark) and (select(mark, ...))
    if not piece then error("invalid use of '%" .. mark .. "' in replacement string", 0) end
    pieces[#pieces + 1], from = sub(template, from, at - 1) .. piece, at + 2
  end
  return real_concat(pieces) .. sub(template, from)
end

function string.gsub(text, pattern, replacement, most)
  expect(text, "string", 1, "gsub")
  expect(pattern, "string", 2, "gsub")
  local kind = type(replacement)
  if kind ~= "table" and kind ~= "function" then expect(replacement, "string", 3, "gsub") end
  most = whole(most or math.maxinteger, 4, "gsub")
  if sub(pattern, 1, 1) == "^" and most > 1 then most = 1 end
  local pieces, count, from, last_end = {}, 0, 1, nil
  local function replace(start, stop, ...)
    if not start then return false end
    local matched = sub(text, start, stop)
    local value
    if kind == "table" then
      value = replacement[(...)]
    elseif kind == "function" then
      value = replacement(...)
    else
      value = expand(tostring(replacement), matched, ...)
    end
    if value and type(value) ~= "string" and type(value) ~= "number" then
      error("invalid replacement value (a " .. type(value) .. ")", 0)
    end
    pieces[#pieces + 1] = sub(text, from, start - 1) .. (value or matched)
    count, from, last_end = count + 1, stop + 1, stop
    return true
  end
  repeat until count >= most or not replace(host.search(text, pattern, from, last_end, true))
  return real_concat(pieces) .. sub(text, from), count
end

-- For the engine ------------------------------------------------------------------------------------------------------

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
  return "{ " .. real_concat(entries, ", ") .. " }"
end

return {
  xpcall = real_xpcall,
  explain = shielded(host.explain),
  ordered_keys = ordered_keys,
  copy = function(value) return copy(value, {}) end,
  inspect = inspect,
}
