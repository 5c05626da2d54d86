---@meta

--[==[
## Terrain

The world is built in this order: height layers, rivers, paths, the shores of lakes, pads, roads, volume layers, plans' fills
and carves, paints, water, scatter, the player's edits, and the water that they let in.
]==]

---@alias loam.Biomes string|loam.Field|(string|loam.Field)[]

--[==[
## Erosion

[Erosion](erosion.md) explains it.
]==]

---The result has these surface fields. For an erosion called `land` they are also published, as `land_catchment` and so on.
---@class loam.Erosion
---@field catchment loam.Field The km² that drain through a place, weighted by `rain`.
---@field cut loam.Field Metres taken away.
---@field sediment loam.Field Metres laid down: on valley floors, in fans and hollows, and as scree.
---@field wetness loam.Field A mask: 0 on dry ridges, and 1 beside rivers.
---@field above_river loam.Field Metres over the stream, lake or sea that a place drains to.

--[==[
## Biomes, materials and paints
]==]

--[==[
## Rings and water

Rivers and paths are rings: bands along the zero contours of large noises. Each returns the distance to its nearest
centre line, and publishes that under its name. Water fills the air between its level and the ground, so caves under dry
land stay dry until a [flooding dig](water.md#water-in-what-you-dig) lets it in. Only rivers with `drains` or `through` have a
current.
]==]

--[==[
## Models and scatter
]==]
