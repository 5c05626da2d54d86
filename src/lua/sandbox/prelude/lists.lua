-- The functions on lists, as loops that the hook can stop. With `__len` or `__index`, a list can be endless.
-- luacheck: globals table

local engine = ...

local expect, whole, select, real_concat = engine.expect, engine.whole, select, table.concat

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
  if last - first >= 1 << 26 then error("too many elements to move: the limit is 67,108,864", 2) end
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
