---@meta

--[==[
## Terrain

The world is built in this order: height layers, rivers, paths, the shores of lakes, volume layers, paints, water,
scatter, and the player's edits.
]==]

---@alias loam.Biomes string|loam.Field|(string|loam.Field)[]

--[==[
## Biomes, materials and paints
]==]

--[==[
## Rings and water

Rivers and paths are rings: bands along the zero contours of large noises. Each returns the distance to its nearest
centre line, and publishes that under its name. Water fills the air between its level and the ground, so caves under dry
land stay dry. It does not flow.
]==]

--[==[
## Models and scatter
]==]
