-- Prints a sum over the ids and the homes of each kind of creature round the start, and round its nearest village.
local kinds = {}
for _, place in ipairs(world:structures(world:player(), 1500)) do
  if place.kind == "highlands:villages" then
    for _, at in ipairs { world:player(), place.at } do
      for _, creature in ipairs(world:creatures(at, 200)) do
        local home, sum = creature.home, kinds[creature.kind] or { 0, 0 }
        kinds[creature.kind] = { sum[1] + 1, sum[2] + (creature.id ~ math.floor(home.x) * 7919 + math.floor(home.z)) }
      end
    end
    break
  end
end
for kind, sum in pairs(kinds) do print(kind, sum[1], sum[2]) end
