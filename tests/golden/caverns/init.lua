-- Halls of crystal and still water under a quiet upland. You start in one whose roof has fallen in.

local plants = require "loam.plants"
local rocks = require "loam.rocks"
local terrain = require "loam.terrain"
local trees = require "loam.trees"

local hollow = loam.setting("hollow", { default = 0.45, min = 0.2, max = 0.9, description = "Share that is hall" })
local vault = loam.setting("vault", { default = 24, min = 10, max = 32, description = "Height of the halls" })
local water = loam.setting("water", { default = -2, min = -8, max = 6, description = "Level of the lakes" })

loam.world { altitude = { -64, 128 }, sky = { hour = 12 } }

loam.layer("upland", { height = 48 + loam.noise2("upland", { scale = 260, octaves = 3 }) * 6 })

-- A hall is the air between a floor and a roof. Where `room` falls to 0 the two meet, in a wall or a pillar.
local from_home = terrain.distance_to(0, 0)
local nave = terrain.distance_to(0, -50):below(80, 90)
local halls = loam.noise2("halls", { scale = 170, octaves = 2 }) + (hollow - 0.5) + nave * 0.9
local pillars = loam.noise2("pillars", { scale = 46, kind = "cellular" }) / 16 - 0.28 + from_home:below(22, 20)
local room = halls:min(pillars, 0.2):curve { { -0.5, -1.5 }, { 0, 0 }, { 0.1, 0.4 }, { 0.3, 0.75 }, { 0.8, 1 } }
local basins = loam.noise2("basins", { scale = 80, octaves = 2 }) * 5 - terrain.distance_to(0, -50):below(28, 40) * 7
local floor = loam.mix(basins + 7 - room * 8, 2.5 - from_home * 0.2, from_home:below(12, 24))
local roof = 8 + room * vault
local crags = loam.noise3("crags", { scale = 12 }) * 1.5
loam.layer("halls", { carve = (loam.altitude - floor):min(roof - loam.altitude + crags * 2, 4) })

-- Sinkholes let the day in, and tunnels wander between the halls and the surface.
local holes = loam.sites("sinkholes", { spacing = 130, where = halls:above(0.25) })
local shaft = 15 - holes.distance:min(terrain.distance_to(0, 3)) + (loam.altitude - 30):max(0) * 0.4 + crags
loam.layer("sinkholes", { carve = shaft:min(loam.altitude - 14), smooth = 4 })
loam.layer("tunnels", { carve = terrain.tunnels("tunnels"):min(loam.altitude - 3):min(from_home - 30) })

-- With a `bottom`, water floods all the air up to its level, caves included.
loam.water("lakes", { level = water, bottom = -30 })

local mottle = terrain.patches("mottle", { scale = 24, soft = 1.2 })
local beds = { "#7874a0", "#9c92b0", "#8284ac", "#bcaeb0" }
loam.material("limestone", { color = { palette = beds, by = terrain.strata("beds", { thickness = 12 }) } })
loam.material("turf", { color = { palette = { "#55903a", "#8db44a" }, by = mottle } })
loam.material("moss", { color = { palette = { "#1c5c70", "#2f9a8a" }, by = mottle }, glow = 0.16 })

local below, daylit = { -12, 38 }, shaft:above(-7, 6)
loam.paint("moss", { material = "moss", surface = "floors", altitude = below, where = mottle })
loam.paint("glades", { material = "turf", surface = "floors", where = daylit })
loam.paint("turf", { material = "turf", depth = { 0, 1.5 }, slope = { 0, 40 } })

loam.model("stalactite", rocks.stalactite { size = 6, color = "#837e92" })
loam.model("stalagmite", rocks.stalagmite { color = "#837e92" })
loam.model("sapphire", rocks.crystals { color = "#56c8ff" })
loam.model("amethyst", rocks.crystals { color = "#c074ff", seed = 2 })
loam.model("glowcap", plants.mushrooms { height = 2.2, color = "#ffa648", glow = 0.9 })
loam.model("glowworm", {
  parts = { { shape = "sphere", at = { 0, -0.5, 0 }, size = 0.2, color = "#8fffe0", glow = 1, sides = 3 } },
})
loam.model("fern", plants.fern { height = 0.6, color = "#62a844" })
loam.model("pine", trees.pine {})

-- Each rule is told the altitudes of the halls, which spares it searching the rest.
local veins = terrain.patches("veins", { scale = 40, cover = 0.4 })
local gems = { "sapphire", "amethyst" }
local function cave_scatter(name, spec)
  spec.altitude, spec.size, spec.view = below, spec.size or { 0.4, 1.5 }, spec.view or 128
  loam.scatter(name, spec)
end
cave_scatter("stalactites", { model = "stalactite", spacing = 4.5, surface = "ceilings", where = 0.8, view = 250 })
cave_scatter("stalagmites", {
  model = "stalagmite", spacing = 6, surface = "floors", where = 0.6 - daylit, solid = true,
})
cave_scatter("crystals", { model = gems, spacing = 4.5, surface = "floors", where = veins - daylit, align = 1 })
cave_scatter("geodes", { model = gems, spacing = 6, surface = "walls", where = veins, align = 1, size = { 0.8, 2 } })
cave_scatter("giants", {
  model = gems, spacing = 13, surface = "floors", where = from_home:above(22), water = { 0, 2 },
  size = { 2.5, 5.5 }, solid = true, view = 400,
})
cave_scatter("glowworms", { model = "glowworm", spacing = 1.3, surface = "ceilings", where = 0.8 - veins })
cave_scatter("glowcaps", { model = "glowcap", spacing = 3.5, surface = "floors", where = 0.6 - veins, on = "moss" })
cave_scatter("ferns", { model = "fern", spacing = 1.1, surface = "floors", where = daylit * 0.7, view = 100 })
loam.scatter("pines", {
  model = "pine", spacing = 8, where = terrain.patches("woods", { scale = 200 }), on = "turf",
  altitude = { 40, math.huge }, size = { 0.6, 1.2 }, sway = 0.15, solid = true,
})
