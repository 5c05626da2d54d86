-- The functions on strings that repeat a step, as loops that the hook can stop.
-- luacheck: globals string

local engine = ...

local expect, whole, select, tostring, type = engine.expect, engine.whole, select, tostring, type
local concat, real_rep, sub, tointeger = table.concat, string.rep, string.sub, math.tointeger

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
  return function() return found(engine.search(text, pattern, from or 1, last_end, false)) end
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
  return concat(pieces) .. sub(template, from)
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
  repeat until count >= most or not replace(engine.search(text, pattern, from, last_end, true))
  return concat(pieces) .. sub(text, from), count
end
