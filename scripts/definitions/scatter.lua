---@meta

--[==[
## Models and scatter
]==]

---A mesh to scatter or to place, from a file or from parts. Its origin is where it meets the ground.
---
---```lua
---loam.model("fir", { parts = {
---  { shape = "cylinder", at = { 0, 1, 0 }, size = { 0.4, 2, 0.4 }, color = "#6b4a2f" },
---  { shape = "cone", at = { 0, 4, 0 }, size = { 3, 5, 3 }, color = "#2f6b3a" },
---} })
---loam.scatter("firs", { model = "fir", spacing = 6, slope = { 0, 30 }, size = { 0.8, 1.3 } })
---```
---@param name string
---@param spec loam.ModelSpec
---@return string name Its full name.
function loam.model(name, spec) end

---@class loam.ModelSpec
---@field file? string A `.glb`, `.gltf` or `.vox` in the mod's folder.
---@field scale? number Metres in one of the file's units. Default 1, or 0.1 for `.vox`.
---@field parts? loam.PartSpec[] Instead of `file`.

---Each part has these keys:
---@class loam.PartSpec
---@field shape "box"|"sphere"|"cone"|"cylinder"|"blade" A blade is a two-sided leaf.
---@field at? loam.Position Its centre. By default the origin.
---@field size? number|loam.Position Its full extent. Default 1.
---@field rotate? loam.Position Degrees about x, y, then z.
---@field color? loam.Color By default its material's, or else grey.
---@field tip? loam.Color The colour that it fades to at its top.
---@field material? string Supplies its colour and glow.
---@field glow? number From 0 to 1.
---@field roughen? number From 0 to 1: how far its corners stray.
---@field sides? integer Round a sphere, cone or cylinder, from 3 to 64. Default 8.
---@field taper? number The width of a box's or a cylinder's top over that of its bottom. Default 1.

---Places models on the ground.
---@param name string
---@param spec loam.ScatterSpec
---@return string name Its full name.
function loam.scatter(name, spec) end

---@class loam.ScatterSpec: loam.Ordered
---@field model string|string[] A model, or a list to pick from.
---@field spacing? number No two stand closer, seen from above. At least 0.1. Default 8.
---@field sites? string|loam.Sites Instead of `spacing`: one on each site.
---@field where? loam.Value A mask: the share of places taken. Noise here makes patches. Default 1.
---@field on? string|string[] The materials that it may stand on.
---@field slope? loam.Range Of the ground: 0 is a floor, 90 a wall and 180 a ceiling.
---@field altitude? loam.Range Of the ground, in metres.
---@field biome? loam.Biomes It stands where one of these is the heaviest.
---@field surface? "top"|"floors"|"walls"|"ceilings" Default `"top"`; the others are also found in caves.
---@field water? loam.Range The depth of water that it stands in. By default only dry ground.
---@field avoid? table<string|loam.Field,number> Metres to keep from the edge of a path or river, or from the objects of an earlier scatter. Paths are avoided unless listed.
---@field size? number|loam.Range Scale factors. Default 1.
---@field align? number From 0, upright, to 1, along the ground's normal. Default 0.
---@field sink? number Metres into the ground. Default 0.
---@field sway? number|boolean How much wind moves it: 1 for grass. Default 0.
---@field solid? boolean Whether it blocks the player. Default `false`.
---@field view? number The draw distance. By default it follows from the model's size.
