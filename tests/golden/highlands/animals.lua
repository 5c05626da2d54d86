-- The animals of the highlands. Each kind appears by the seed, as scatter does, and needs no `think`.

local animals = require "loam.animals"

local height = loam.get("height")
-- The share of the land round a place that is wooded: 0 in the open, and about a half at the edge of a wood.
local wooded = loam.get("woods"):blur(35)

loam.model("doe", animals.deer {})
loam.model("fawn", animals.deer { height = 0.72, color = "#c2854a", spots = true, seed = 2 })
loam.model("stag", animals.deer { height = 1.25, color = "#96602f", antlers = true, seed = 3 })
loam.creature("deer", {
  model = { "doe", "doe", "doe", "fawn", "stag" }, spacing = 85, group = { 3, 6 }, size = { 0.92, 1.06 },
  where = wooded:above(0.08) * (1 - wooded * 0.6), on = "turf", slope = { 0, 32 },
  speed = 1.1, run = 8, flee = 14, roam = 30,
})

loam.model("sheep", animals.sheep {})
loam.model("ram", animals.sheep { height = 0.92, face = "#d9cdb8", horns = true, seed = 2 })
loam.model("black_sheep", animals.sheep { color = "#4a423e", seed = 3 })
local flock = { "sheep", "sheep", "sheep", "sheep", "sheep", "sheep", "ram", "black_sheep" }
loam.creature("sheep", {
  model = flock, spacing = 110, group = { 5, 11 }, size = { 0.8, 1.05 },
  where = wooded:below(0.08) * height:below(0.55), on = "turf", slope = { 0, 25 },
  speed = 0.7, run = 3.5, flee = 4,
})

loam.model("goat", animals.goat {})
loam.model("chamois", animals.goat { color = "#7a5c40", seed = 2 })
loam.creature("goats", {
  model = { "goat", "goat", "chamois" }, spacing = 95, group = { 2, 5 }, size = { 0.85, 1.15 },
  where = height:above(0.55) * height:below(1.5), slope = { 0, 42 },
  speed = 0.9, run = 5, flee = 8,
})

loam.model("dove", animals.bird {})
loam.model("crow", animals.bird { span = 1.1, color = "#2c2f3a", breast = "#3c404c", beak = "#555", seed = 2 })
loam.creature("doves", {
  model = "dove", moves = "fly", spacing = 170, group = { 5, 9 }, where = height:below(0.6), speed = 7, flee = 7,
})
loam.creature("crows", {
  model = "crow", moves = "fly", spacing = 200, group = { 2, 4 }, speed = 6, flee = 9, roam = 60,
})

loam.model("perch", animals.fish {})
loam.model("trout", animals.fish { length = 0.45, color = "#6f7f5a", fins = "#8d9470", seed = 2 })
loam.creature("perch", {
  model = "perch", moves = "swim", spacing = 45, group = { 4, 9 }, size = { 0.7, 1.2 }, water = { 1.5, 12 },
  speed = 0.7, flee = 2.5, roam = 10,
})
loam.creature("trout", {
  model = "trout", moves = "swim", spacing = 16, group = { 1, 3 }, size = { 0.8, 1.2 }, water = { 0.8, 4 },
  where = loam.get("streams"):below(12), speed = 0.8, flee = 2.5, roam = 6,
})
