-- Tunnels through all the ground, nearly all of them buried and far away. Load it after plain.lua.
loam.layer("tunnels", { carve = require("loam.terrain").tunnels("tunnels", { scale = 30, radius = 3 }) })
