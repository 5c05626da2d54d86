-- Benchmark world: load it after plain.lua. It has `count` each of rivers, paths and sets of lakes.
for i = 1, loam.setting("count", { default = 30, min = 1, max = 60 }) do
  loam.river("river" .. i, { scale = 3000 + i * 50, width = 10, bed = "sand" })
  loam.path("path" .. i, { scale = 1500 + i * 50, material = "gravel" })
  local tarns = loam.sites("tarns" .. i, { spacing = 1500 })
  loam.layer("basins" .. i, { height = tarns.distance:below(45, 50) * -9 })
  loam.water("tarns" .. i, { level = tarns:at(loam.ground) + 4, where = tarns.distance:below(60) })
end
