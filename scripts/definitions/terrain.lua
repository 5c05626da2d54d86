---@meta

--[==[
## Terrain

The world is built in this order: height layers, rivers, paths, volume layers, paints, water, scatter, and the player's
edits. Within a kind, definitions apply in the order defined, unless one of these keys moves them.
]==]

---@class loam.Ordered
---@field before? string Moves it just before another definition of its kind.
---@field after? string Moves it just after one.

---@alias loam.Biomes string|loam.Field|(string|loam.Field)[]

---Shapes the land. The spec has exactly one of its first five keys.
---
---```lua
---loam.layer("hills", { height = loam.noise2("hills", { scale = 300, octaves = 5 }) * 40 })
---loam.layer("caves", { carve = (loam.noise3("caves", { scale = 60 }) - 0.5) * 20 })
---```
---@param name string
---@param spec loam.LayerSpec
function loam.layer(name, spec) end

---@class loam.LayerSpec: loam.Ordered
---@field height? loam.Value Adds a surface field to the height, which starts at 0.
---@field reshape? fun(h:loam.Field):loam.Value Replaces the height so far.
---@field density? loam.Value Adds to the density, which starts at ground minus altitude. With `ground = false`, the first volume layer is the start.
---@field fill? loam.Value Solid where it is over 0.
---@field carve? loam.Value Air where it is over 0.
---@field smooth? loam.Value Rounds the edge of a fill or a carve, over this many metres.
---@field material? string What a fill is made of.
---@field where? loam.Value A mask that mixes the result with what was there.
---@field biome? loam.Biomes Mixes it in by the weight of these biomes.

---A region with its own land, paint and plants. A later biome covers earlier ones, so weights never sum past 1.
---@param name string
---@param spec? loam.BiomeSpec
---@return loam.Field weight Its weight, as a mask.
function loam.biome(name, spec) end

---@class loam.BiomeSpec: loam.Ordered
---@field where? loam.Value A mask. By default everywhere.
---@field color? loam.Color Its colour on maps of biomes.

---What ground can be made of. Unpainted ground has the first material defined outside `base`, or else `loam:grey`.
---@param name string
---@param spec? loam.MaterialSpec
---@return string name Its full name.
function loam.material(name, spec) end

---@class loam.MaterialSpec
---@field color? loam.Color|loam.PaletteSpec By default grey.
---@field label? string What the picker calls it. By default its name.
---@field hardness? number Slows the dig tool. Default 1.
---@field glow? number From 0 to 1: how much it shines in the dark. Default 0.

---A colour may vary from place to place:
---@class loam.PaletteSpec
---@field palette loam.Color[] Colours, blended from the first to the last.
---@field by? loam.Value A mask that picks among them. By default a noise of the material's own.

---Gives solid ground its material. The last paint that matches wins.
---
---```lua
---loam.paint("rock", { material = "stone" })
---loam.paint("turf", { material = "grass", depth = { 0, 1.5 }, slope = { 0, 35 } })
---```
---@param name string
---@param spec loam.PaintSpec
function loam.paint(name, spec) end

---@class loam.PaintSpec: loam.Ordered
---@field material string What it paints.
---@field depth? loam.Range Metres under the surface. Caves do not count as surface.
---@field slope? loam.Range 0 is a floor, 90 a wall and 180 a ceiling.
---@field altitude? loam.Range Where it matches, in metres.
---@field surface? "floors"|"walls"|"ceilings" Their outer metre, in caves too. Walls are from 45° to 135°.
---@field on? string|string[] The materials that it may cover. Those of fills, beds and paths are covered only if listed.
---@field where? loam.Value A mask, which matches from 0.5.
---@field biome? loam.Biomes Matches where one of these is the heaviest.

--[==[
## Rings and water

Rivers and paths are rings: bands along the zero contours of large noises. Each returns the distance to its nearest
centre line, and publishes that under its name. Water fills the air between its level and the ground, so caves under dry
land stay dry. It does not flow. Both kinds of ring take these keys.
]==]

---@class loam.RingSpec: loam.Ordered
---@field scale? number The size of its loops. Default 1500 for a river, 900 for a path.
---@field count? integer How many differently seeded rings make up the network, up to 32. Default 1.
---@field along? loam.Value Instead of `scale` and `count`: a surface field whose zero contour it follows.
---@field width? number Default 12 for a river, 3 for a path.
---@field clearance? number Volume layers fade out within this many metres of it. Default 8.
---@field where? loam.Value A surface mask. The ring ends where it falls under 0.5.
---@field biome? loam.Biomes It runs where one of these is the heaviest.

---Cuts a channel, fills it, and eases the land down to it.
---@param name string
---@param spec? loam.RiverSpec
---@return loam.Field distance Metres to its nearest centre line.
function loam.river(name, spec) end

---@class loam.RiverSpec: loam.RingSpec
---@field depth? number Below its level. Default 3.
---@field level? number By default the sea level, or else 0.
---@field bank? number The least width of its valley's sides. Default 8.
---@field bed? string A material.

---Levels the ground across its width.
---@param name string
---@param spec? loam.PathSpec
---@return loam.Field distance Metres to its nearest centre line.
function loam.path(name, spec) end

---@class loam.PathSpec: loam.RingSpec
---@field material? string What its track is made of.
---@field sink? number Lowers it. Default 0.
---@field shoulder? number The metres over which it blends into the land. Default 4.
---@field crossing? "causeway"|"ford" How it meets a river. Default `"causeway"`.

---A lake, with a shore that holds it.
---@param name string
---@param spec loam.WaterSpec
function loam.water(name, spec) end

---@class loam.WaterSpec: loam.Ordered
---@field level? loam.Value The same all over any one lake. By default the sea level, or else 0.
---@field where? loam.Value A surface mask. The lake stands where it is 0.5 or more.
---@field biome? loam.Biomes It stands where one of these is the heaviest.
---@field bottom? loam.Value Floods all air from here up to `level`, for cave lakes.
---@field material? string Gives it a name and a look, for lava.
