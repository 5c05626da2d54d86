-- The meadows, late in the year. An add-on defines nothing: it overrides what another mod has defined.

local plants = require "loam.plants"
local trees = require "loam.trees"

local felled = loam.setting("felled", { default = 0.15, min = 0, max = 0.9, description = "Share of trees felled" })

loam.world { sky = { hour = 16.3, fog = 1 } }

-- A table replaces the keys that it gives. A model's only key here is `parts`, so each is made anew.
loam.override("model", "meadows:oak", trees.oak { leaves = "#dc7f28" })
loam.override("model", "meadows:old_oak", trees.oak { height = 11, leaves = "#b8442a", seed = 2 })
loam.override("model", "meadows:birch", trees.birch { leaves = "#eec23c" })
loam.override("model", "meadows:bush", trees.bush { leaves = "#a0482e" })
loam.override("model", "meadows:grass", plants.grass { color = "#b3a04c" })
loam.override("model", "meadows:reeds", plants.reeds { color = "#bfa35c" })
loam.override("model", "meadows:poppies", plants.mushrooms { height = 0.3 })
loam.override("scatter", "meadows:poppies", { spacing = 2.5, sway = 0 })
loam.override("scatter", "meadows:oaks", { where = 1 - felled })

-- A function is given the old spec, and can keep a part of it: here, the mask that blends the palette.
loam.override("material", "meadows:turf", function(old)
  return { color = { palette = { "#8a7c36", "#a89a44", "#c6ad56" }, by = old.color.by } }
end)

-- The snow comes further down.
loam.override("paint", "meadows:snow", { where = (loam.altitude + loam.get("meadows:mottle") * 70):above(260) })
