-- A planet of hexagonal prisms. Only `shape`, `radius` and `loam.latitude` are special to a globe.

local plants = require "loam.plants"
local terrain = require "loam.terrain"
local trees = require "loam.trees"

local radius = loam.setting("radius", { default = 400, min = 32, max = 6371000, description = "Metres to the centre" })
local land = loam.setting("land", { default = 0.5, min = 0, max = 1, description = "The share that is dry" })
local ice = loam.setting("ice", { default = 58, min = 0, max = 90, description = "The latitude of the ice caps" })

loam.world { shape = "globe", radius = radius, sea_level = 0, altitude = { -96, 160 } }

-- Land. Continents grow with the planet, while hills keep their size.

local inland = loam.field("inland", terrain.continents("continents", { scale = radius * 1.1, land = land }))
local hills = loam.noise2("hills", { scale = 80, octaves = 3 })

loam.layer("continents", { height = inland:curve { { -1, -36 }, { -0.2, -9 }, { 0, 0 }, { 0.07, 1.8 }, { 1, 13 } } })
loam.layer("hills", { height = hills * 4, where = inland:abs():above(0.2, 0.4) })
loam.layer("mountains", {
  height = terrain.ridges("ridges", { scale = 170, height = 48 }),
  where = inland:above(0.55, 0.6),
})

-- Climate: belts of latitude with ragged edges.

local latitude = loam.latitude:abs() + loam.noise2("climate", { scale = radius * 0.4, octaves = 4 }) * 13
local dry = loam.noise2("rain", { scale = radius * 0.9, octaves = 3 }):below(-0.1, 0.1)

loam.biome("temperate", { where = 1, color = "#6aa53e" })
loam.biome("desert", { where = latitude:below(28, 4) * dry, color = "#dfb96f" })
loam.biome("taiga", { where = latitude:above(ice - 18, 4), color = "#4a7d52" })
local polar = loam.biome("polar", { where = latitude:above(ice, 1.5), color = "#f1f6fb" })

loam.layer("ice", { reshape = function(height) return height:max(2.5 + hills * 2) end, biome = "polar" })
loam.layer("caves", { carve = terrain.tunnels("caves", { scale = 70, radius = 2.5 }), where = inland:above(0.35, 0.1) })
loam.river("rivers", {
  along = loam.noise2("courses", { scale = 520, octaves = 4, gain = 0.5 }),
  width = 7, depth = 2, bed = "beach", where = inland:between(-0.05, 0.45) * (1 - polar),
})

-- Colours

-- The second noise is finer than a cell, so that each has a shade of its own.
local mottle = terrain.patches("mottle", { scale = 26, soft = 1.8 }) + loam.noise2("grain", { scale = 0.4 }) * 0.3

---Defines a material that drifts between some colours.
---@param name string
---@param palette string[]
local function mottled(name, palette)
  loam.material(name, { color = { palette = palette, by = mottle } })
end

mottled("rock", { "#77736f", "#928b82" })
mottled("soil", { "#7a5a3c", "#8a6845" })
mottled("turf", { "#4f9438", "#6fae40", "#93bb4a" })
mottled("moss", { "#3f7550", "#5d8b57" })
mottled("dunes", { "#d6a55c", "#e6c47e" })
mottled("beach", { "#d6c088", "#f0e3b6" })
mottled("snow", { "#d3e3f3", "#fafcff" })

local gentle, topsoil = { 0, 48 }, { 0, 0.9 }
loam.paint("soil", { material = "soil", depth = { 0, 3 }, slope = gentle })
loam.paint("turf", { material = "turf", depth = topsoil, slope = gentle })
loam.paint("moss", { material = "moss", depth = topsoil, slope = gentle, biome = "taiga" })
loam.paint("dunes", { material = "dunes", depth = { 0, 4 }, slope = gentle, biome = "desert" })
loam.paint("beach", { material = "beach", depth = { 0, 4 }, altitude = { -math.huge, 1 }, where = inland:below(0.1) })
loam.paint("crags", { material = "rock", where = (loam.altitude + hills * 6):above(27) })
loam.paint("peaks", { material = "snow", depth = { 0, 2 }, where = (loam.altitude + hills * 6):above(36) })
loam.paint("ice", { material = "snow", depth = { 0, 8 }, biome = "polar" })

-- Life

local woods = terrain.patches("woods", { scale = 110, cover = 0.4 })

loam.model("oak", trees.oak { height = 7 })
loam.model("pine", trees.pine { height = 9 })
loam.model("palm", trees.palm { height = 7 })
loam.model("cactus", trees.cactus {})
loam.model("grass", plants.grass {})

-- `biome` and `where` turn a place down before its ground is sought, which `on` cannot.
local tree = { 0.75, 1.25 }
loam.scatter("oaks", {
  model = "oak", spacing = 6, biome = "temperate", where = woods, on = "turf", size = tree, sway = 0.3, solid = true,
  view = 1000,
})
loam.scatter("pines", {
  model = "pine", spacing = 5, biome = "taiga", where = woods, on = "moss", size = tree, solid = true, view = 1000,
})
loam.scatter("palms", {
  model = "palm", spacing = 11, where = latitude:below(30) * inland:between(0, 0.12) * 0.5, on = "beach",
  size = tree, sway = 0.4, solid = true, view = 1000,
})
loam.scatter("cacti", { model = "cactus", spacing = 16, biome = "desert", on = "dunes", size = tree, solid = true })
loam.scatter("grass", { model = "grass", spacing = 1.4, on = "turf", where = 1 - woods, sway = 1 })
