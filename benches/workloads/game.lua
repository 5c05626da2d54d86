-- A game that keeps every kind of handler busy, and whose state stays small.
loam.on("start", function(world) world:state().starts = (world:state().starts or 0) + 1 end)
loam.on("enter", function(world, place) world:say(place.kind) end)
loam.on("touch", function(world, thing) world:state().touched = thing.model end)
loam.on("edit", function(world, kind) world:state()[kind] = (world:state()[kind] or 0) + 1 end)
loam.on("tick", function(world)
  local state = world:state()
  state.ticks = (state.ticks or 0) + 1
  world:show("day", { text = "Day", bar = world:hour() / 24 })
  if state.ticks % 100 ~= 0 then return end
  world:set_weather { rain = math.random() }
  local nearest = world:creatures(world:player(), 100)[1]
  if nearest then nearest:go(world:player()) end
end)
