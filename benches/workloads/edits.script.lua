-- A script for `loam run`: 10,000 edits over the square kilometre round the origin.
for i = 1, 10000 do
  local at = { math.random() * 1000 - 500, math.random() * 40, math.random() * 1000 - 500 }
  if i % 2 == 0 then world:dig { at = at, radius = 2 } else world:build { at = at, radius = 2, material = "brick" } end
end
