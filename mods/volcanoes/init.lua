-- Fire mountains in a warm sea.

local plants = require "loam.plants"
local rocks = require "loam.rocks"
local terrain = require "loam.terrain"
local trees = require "loam.trees"

local height = loam.setting("height", { default = 290, min = 120, max = 700, description = "Height of the cones" })
local flows = loam.setting("flows", { default = 0.5, min = 0, max = 1, description = "How far the lava runs" })

loam.world { sea_level = 0, sky = { hour = 16.2, color = "#5a8fd0" } }
loam.world { view = 32000, render_view = 2000 }

-- A volcano stands on each site, and one more across the bay from the start. That one keeps the sites away, except
-- on a globe, where it may miss the surface altogether.
local from_home = terrain.distance_to(0, 0)
local from_first = terrain.distance_to(-130, -800)
local sites = loam.sites("vents", { spacing = 1300, where = from_first:above(1300) + loam.latitude:abs() })
local is_first = from_first:below(sites.distance)
local dx, dz = loam.mix(sites.dx, loam.x + 130, is_first), loam.mix(sites.dz, loam.z + 800, is_first)
local vent = loam.field("vent", (dx * dx + dz * dz):sqrt())

-- Its whole shape is one curve of the distance to its vent: crater, rim, cone, apron and sea bed.
local shores = loam.noise2("shores", { scale = 420, octaves = 4 }) * vent:above(400, 600) * 110
local cone = (vent + shores):curve {
  { 20, 0.86 }, { 62, 0.93 }, { 78, 1 }, { 92, 1 }, { 180, 0.7 }, { 290, 0.42 }, { 400, 0.2 }, { 500, 0.06 },
  { 580, 0.005 }, { 660, -0.02 }, { 1100, -0.12 },
}
-- Reading a noise at each place's heading from the vent, and only a little by its distance, draws it out into spokes.
local pull = 260 / vent - 0.75
local gullies = loam.noise2("gullies", { scale = 210, octaves = 2, gain = 0.3 }):warp { x = dx * pull, z = dz * pull }
loam.layer("cones", { height = cone * height })
loam.layer("gullies", { height = (gullies:abs() - 0.3) * height * 0.1, where = vent:between(150, 480, 130) })

local islets = loam.noise2("islets", { scale = 380, octaves = 4 }) * 34 - 12
local cay = terrain.distance_to(0, 16):curve { { 0, 7.5 }, { 24, 5 }, { 52, 0.4 }, { 95, -2 }, { 200, -9 } }
loam.layer("islets", { reshape = function(h) return h:max(loam.mix(islets, cay, from_home:below(170, 200)), 6) end })

local mottle = terrain.patches("mottle", { scale = 70, soft = 1.4 })
loam.material("basalt", { color = { palette = { "#3a353c", "#5c4e4c" }, by = mottle }, hardness = 3 })
loam.material("jungle", { color = { palette = { "#3c8a3a", "#80b040" }, by = mottle } })
loam.material("sand", { color = { palette = { "#d8c596", "#ecdfb8" }, by = mottle } })
loam.material("lava", { color = { palette = { "#e8380c", "#ffa21f" }, by = mottle }, glow = 1 })

loam.biome("tropics", { where = 1, color = "#4f9a3c" })
loam.biome("ash", { where = (vent + gullies:abs() * 260):below(440, 60), color = "#463e42" })

-- A lake of another material is lava. The flows are only paint, in the gullies near the vent.
loam.water("craters", { level = height * 0.92, where = vent:below(64), material = "lava" })

loam.paint("jungle", { material = "jungle", depth = { 0, 2 }, slope = { 0, 42 }, biome = "tropics" })
loam.paint("sand", { material = "sand", depth = { 0, 3 }, altitude = { -math.huge, 4 } })
loam.paint("flows", { material = "lava", depth = { 0, 2 }, where = (gullies:abs() + vent / 3000):below(flows * 0.33) })

loam.model("palm", trees.palm {})
loam.model("tall_palm", trees.palm { height = 12, seed = 4 })
loam.model("fig", trees.oak { height = 11, leaves = "#2f8440" })
loam.model("snag", trees.snag { bark = "#2e2828" })
loam.model("fern", plants.fern { height = 1.1 })
loam.model("grass", plants.grass { color = "#5c9e3c" })
loam.model("bomb", rocks.boulder { color = "#403a40" })

loam.scatter("palms", {
  model = { "palm", "tall_palm" }, spacing = 5.5, where = terrain.distance_to(-2, -14):above(15) * 0.9,
  altitude = { 1.2, 15 }, size = { 0.7, 1.2 }, sway = 0.5, solid = true,
})
loam.scatter("figs", {
  model = "fig", spacing = 7, where = terrain.patches("forest", { scale = 200, cover = 0.7 }), on = "jungle",
  altitude = { 16, math.huge }, size = { 0.7, 1.3 }, sway = 0.3, solid = true,
})
loam.scatter("snags", { model = "snag", spacing = 14, where = vent:above(220) * 0.6, biome = "ash", on = "basalt" })
loam.scatter("ferns", { model = "fern", spacing = 2.4, where = 1.1 - mottle, on = "jungle", sway = 0.6 })
loam.scatter("grass", { model = "grass", spacing = 0.7, where = mottle + 0.3, on = "jungle", sway = 1 })
loam.scatter("bombs", { model = "bomb", spacing = 22, slope = { 0, 40 }, size = { 0.4, 1.8 }, solid = true })
