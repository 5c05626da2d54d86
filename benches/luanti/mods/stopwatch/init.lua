-- A game for Luanti that times its generator over 72 map chunks round sea level, and shuts the server down.

for _, name in ipairs { "stone", "dirt", "grass", "water_source", "river_water_source", "lava_source" } do
  minetest.register_node("stopwatch:" .. name, {})
  minetest.register_alias("mapgen_" .. name, "stopwatch:" .. name)
end
minetest.register_biome {
  name = "meadow",
  node_top = "stopwatch:grass", depth_top = 1,
  node_filler = "stopwatch:dirt", depth_filler = 3,
}

local SIDE, CORNER = 80, -32

minetest.after(0, function()
  local waiting, voxels, start = 0, 0, minetest.get_us_time()

  ---@param action integer
  local function done(_, action)
    waiting = waiting - 1
    voxels = voxels + (action == minetest.EMERGE_GENERATED and SIDE ^ 3 or 0)
    if waiting == 0 then
      local figures = { voxels = voxels, seconds = (minetest.get_us_time() - start) / 1e6 }
      minetest.safe_file_write(minetest.get_worldpath() .. "/figures.json", minetest.write_json(figures))
      minetest.request_shutdown()
    end
  end

  -- Asking for one block generates its whole map chunk, with no time spent on the other 124.
  for x = -3, 2 do
    for z = -3, 2 do
      for y = -1, 0 do
        local block = vector.add(vector.multiply(vector.new(x, y, z), SIDE), CORNER + SIDE / 2)
        waiting = waiting + 1
        minetest.emerge_area(block, block, done)
      end
    end
  end
end)
