---@meta

-- Made from the kinds and keys declared in Loam's source. To write it again: LOAM_BLESS=1 cargo test --lib manual

---Points for volcanoes, craters or islands.
---
---```lua
---local cones = loam.sites("cones", { spacing = 600 })
---loam.layer("cones", { height = (120 - cones.distance):max(0) * (0.4 + cones.random) })
---```
---@param name string
---@param spec loam.SitesSpec
---@return loam.Sites sites
function loam.sites(name, spec) end

---A region with its own land, paint and plants. A later biome covers earlier ones, so weights never sum past 1.
---@param name string
---@param spec? loam.BiomeSpec
---@return loam.Field weight Its weight, as a mask.
function loam.biome(name, spec) end

---What ground can be made of. Unpainted ground has the first material defined outside `base`, or else `loam:grey`.
---@param name string
---@param spec? loam.MaterialSpec
---@return string name Its full name.
function loam.material(name, spec) end

---Shapes the land. The spec has exactly one of its first five keys.
---
---```lua
---loam.layer("hills", { height = loam.noise2("hills", { scale = 300, octaves = 5 }) * 40 })
---loam.layer("caves", { carve = (loam.noise3("caves", { scale = 60 }) - 0.5) * 20 })
---```
---@param name string
---@param spec loam.LayerSpec
function loam.layer(name, spec) end

---Cuts ridges and valleys into the sum of the height layers, and finds where water runs. A world has one at most.
---
---```lua
---loam.layer("mountains", { height = (loam.noise2("mountains", { scale = 9000, octaves = 7 }) + 0.4) * 1200 })
---local land = loam.erosion("land", { lakes = 0.3 })
---loam.paint("marsh", { material = "clay", where = land.wetness:above(0.9) })
---```
---@param name string
---@param spec? loam.ErosionSpec
---@return loam.Erosion land
function loam.erosion(name, spec) end

---Cuts a channel, fills it, and eases the land down to it.
---@param name string
---@param spec? loam.RiverSpec
---@return loam.Field distance Metres to its nearest centre line.
function loam.river(name, spec) end

---Levels the ground across its width.
---@param name string
---@param spec? loam.PathSpec
---@return loam.Field distance Metres to its nearest centre line.
function loam.path(name, spec) end

---Gives solid ground its material. The last paint that matches wins.
---
---```lua
---loam.paint("rock", { material = "stone" })
---loam.paint("turf", { material = "grass", depth = { 0, 1.5 }, slope = { 0, 35 } })
---```
---@param name string
---@param spec loam.PaintSpec
function loam.paint(name, spec) end

---A lake, with a shore that holds it.
---@param name string
---@param spec? loam.WaterSpec
function loam.water(name, spec) end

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

---Places models on the ground.
---@param name string
---@param spec loam.ScatterSpec
---@return string name Its full name.
function loam.scatter(name, spec) end

---Stands one model at a place of your choosing.
---
---```lua
---loam.model("obelisk", { parts = { { shape = "box", at = { 0, 6, 0 }, size = { 2, 12, 2 }, taper = 0.5 } } })
---loam.place("obelisk", { model = "obelisk", at = { -190, 300 }, yaw = 40, flatten = 12, solid = true })
---```
---@param name string
---@param spec loam.LandmarkSpec
function loam.place(name, spec) end

---Villages, farms or ruins: sites across the world, each laid out by a function. No two structures overlap, and
---earlier kinds win.
---
---```lua
---loam.model("barn", { parts = { { shape = "box", at = { 0, 2, 0 }, size = { 8, 4, 6 }, color = "#a43" } } })
---loam.structure("farms", {
---  spacing = 900, radius = 60, slope = { 0, 12 },
---  plan = function(site)
---    if site:water(0, 0) then return false end
---    site:pad { at = { 0, 0 }, radius = 14 }
---    site:place { model = "barn", at = { 0, 0 }, yaw = math.random(0, 359), solid = true }
---    site:gate(0, 14)
---  end,
---})
---```
---@param name string
---@param spec loam.StructureSpec
---@return string name Its full name.
function loam.structure(name, spec) end

---Joins structures to their near neighbours, gate to gate, where there is a way. Roads wind up hills, merge where
---they run together, cut and fill, and bridge rivers.
---
---```lua continued
---loam.road("lanes", { joins = "farms", width = 4, slope = 8 })
---```
---@param name string
---@param spec loam.RoadSpec
---@return string name Its full name.
function loam.road(name, spec) end

---Adds a kind of [creature](creatures.md). Its groups appear by the seed, as scatter does.
---
---```lua
---loam.model("beetle", { parts = { { shape = "sphere", at = { 0, 0.2, 0 }, size = { 0.4, 0.4, 0.7 }, color = "#345" } } })
---loam.creature("beetles", { model = "beetle", spacing = 60, group = { 3, 7 }, speed = 0.6, flee = 4 })
---```
---@param name string
---@param spec loam.CreatureSpec
---@return string name Its full name.
function loam.creature(name, spec) end

---Adds a tool to the hotbar. A use may take a second at most.
---
---```lua
---loam.tool("pillar", {
---  label = "Pillar",
---  on_use = function(world, use)
---    world:build { at = use.hit.at, shape = "cylinder", size = { 2, 12, 2 }, material = use.material }
---  end,
---})
---```
---@param name string
---@param spec loam.ToolSpec
function loam.tool(name, spec) end

---@class loam.WorldSpec
---@field shape? "flat"|"globe" A plane without end, or a planet. Default `"flat"`.
---@field radius? number Of a globe. From 32 to 6,371,000 m. Default 400.
---@field sea_level? number|false Without it there is no sea. From -100,000 to 100,000 m.
---@field ground? boolean `false` starts from empty space. Default `true`.
---@field altitude? loam.Range The world's extent: air above it, and unbreakable ground below it (air, with `ground = false`). Ends from -100,000 to 100,000 m, at least 1 m apart. Default `{-512, 2048}`.
---@field spawn? loam.Position|loam.Pair|false Where the player starts: on the ground at `{x, z}`, or at `{x, y, z}`. On a globe the pair is a latitude and a longitude. By default on dry, level, open ground near the origin.
---@field facing? number|false The player's first heading, anticlockwise from above: 0 faces -z, or north, and 90 faces -x, or west.
---@field viewpoint? boolean Whether to search for a start with a view. It decides whichever of `spawn` and `facing` is not given. Default `false`.
---@field view? number How far the window and `loam render` see, unless `--view` or the player's options say otherwise. From 1 to 32,768 m. Default 2000.
---@field render_view? number|false How far `loam render` sees, where that is to differ. A later call that gives `view` drops it. From 1 to 32,768 m.
---@field sky? loam.SkySpec See below.

---`sky` has these keys:
---@class loam.SkySpec
---@field color? loam.Color The sky overhead at noon. Default `"#5b9be0"`.
---@field fog? number 0 is clear, and 1 an ordinary day. From 0 to 100. Default 1.
---@field hour? number The time of day. With `day_length`, the time at which a new world begins. From 0 to 24. Default 10.
---@field day_length? number|false The seconds in which 24 hours pass. Without it the sun stands still. From 1 to 1,000,000,000.
---@field clouds? number How much of the sky they cover. From 0 to 1. Default 0.3.
---@field cloud_height? number Of the clouds' base over the sea, in a flat world. Higher land stands among them, or above. From -100,000 to 100,000 m. Default 1800.
---@field weather? loam.WeatherSpec Until `world:set_weather` changes it. See below.

---`weather` has these keys:
---@class loam.WeatherSpec
---@field rain? number 1 is a downpour. From 0 to 1. Default 0.
---@field snow? number 1 is a blizzard. From 0 to 1. Default 0.
---@field wind? number 0 is still air, and 1 a gale. From 0 to 1. Default 0.25.
---@field fog? number Besides the sky's own haze. At 1 one sees about 50 m. From 0 to 1. Default 0.

---@class loam.SettingSpec
---@field default? number|boolean|string Without it, the first choice, or else `min`.
---@field min? number The least value allowed.
---@field max? number The greatest value allowed.
---@field step? number How far the control moves at a time. From 0.000000001 to 1,000,000,000.
---@field choices? (number|boolean|string)[] The only values allowed. At most 256 items.
---@field description? string Shown beside the control.

---@class loam.NoiseSpec
---@field scale? number Metres per lattice cell: about the size of a hill. From 0.01 to 100,000,000 m. Default 100.
---@field octaves? integer Layers of ever finer detail. Their sum is divided by their weights. From 1 to 16. Default 1.
---@field gain? number The weight of each octave against the one before. From 0 to 4. Default 0.5.
---@field lacunarity? number How much finer each octave is. From 1 to 8. Default 2.
---@field kind? "simplex"|"perlin"|"value"|"cellular" The noise of each octave. Default `"simplex"`.
---@field fractal? "fbm"|"ridged"|"billow" How the octaves are summed. Default `"fbm"`.
---@field output? "distance"|"edge"|"value" For cellular noise: metres to the nearest point, metres to the cell's edge, or a value for each cell. Default `"distance"`.

---@class loam.ImageSpec
---@field file? string A PNG, JPEG, GeoTIFF, `.hgt`, `.exr`, `.r16` or `.raw` in the mod's folder.
---@field size? number|number[] Metres from the first pixel's centre to the last's: along the longer side, or `{x, z}`. By default what the file says, or a metre per pixel. From 0.001 to 1,000,000,000 m.
---@field range? number[] The values of black and of white, which are 0 and 1 without it. A file of metres needs none; with one, its lowest is black and its highest white. From -1,000,000,000 to 1,000,000,000.
---@field encoding? "terrain-rgb"|"terrarium" How the file's colours hold metres.
---@field channel? "r"|"g"|"b"|"a" The one to read, in place of a colour's luma.
---@field at? number[] Its centre: `{x, z}`, or on a globe `{latitude, longitude}`. From -1,000,000,000 to 1,000,000,000.
---@field outside? loam.Value The value beyond its edge and in gaps in its data. Without it the edge continues, and gaps are filled from the data round them.
---@field smooth? boolean Bicubic interpolation, which shows no facets, in place of bilinear. It is on unless the image is `values`, or a PNG with no `encoding`.
---@field width? integer Instead of `file`, with `height` and `values`. From 1 to 16,384.
---@field height? integer The number of rows. From 1 to 16,384.
---@field values? number[] Row by row, with 0 for black and 1 for white.

---@class loam.SamplerSpec
---@field kind? "simplex"|"perlin"|"value"|"cellular" The noise of each octave. Default `"simplex"`.
---@field scale? number The size of a lattice cell. From 0.000001 to 100,000,000. Default 1.
---@field octaves? integer Layers of ever finer detail. From 1 to 16. Default 1.
---@field seed? integer|string A number gives the same pattern in every world, and a string another for each world seed. By default the world seed.

---@class loam.SitesSpec
---@field spacing number No two sites are closer. From 0.1 to 100,000,000 m.
---@field where? loam.Value A surface mask. Sites are dropped where it is under 0.5.

---@class loam.WarpSpec
---@field x? loam.Value In metres. Default 0.
---@field y? loam.Value In metres. Default 0.
---@field z? loam.Value In metres. Default 0.
---@field altitude? loam.Value Upwards, on a globe too. Default 0.

---@class loam.GulliesSpec
---@field scale? number Roughly how far apart they are. From 1 to 10,000 m. Default 60.
---@field depth? loam.Value The most metres that they cut, which they do on slopes of 25° or more. Default 6.

---@class loam.LayerSpec: loam.Ordered
---@field height? loam.Value Adds a surface field to the height, which starts at 0.
---@field reshape? fun(h:loam.Field):loam.Value Replaces the height so far.
---@field density? loam.Value Adds to the density, which starts at ground minus altitude. With `ground = false`, the first volume layer is the start.
---@field fill? loam.Value Solid where it is over 0.
---@field carve? loam.Value Air where it is over 0.
---@field smooth? loam.Value Rounds the edge of a fill or a carve, over this many metres. If a plain number, from 0 to 1,000,000,000 m.
---@field material? string What a fill is made of.
---@field erode? boolean `false` applies a `height` or a `reshape` after erosion and the other height layers. It may then read the erosion's fields.
---@field where? loam.Value A mask that mixes the result with what was there.
---@field biome? loam.Biomes Mixes it in by the weight of these biomes.

---Within a kind, definitions apply in the order defined, unless one of these keys moves them:
---@class loam.Ordered
---@field before? string Moves it just before another definition of its kind.
---@field after? string Moves it just after one.

---@class loam.ErosionSpec
---@field strength? loam.Value A surface mask, 1 by default. At 0 the land stays as it is, and only its drainage is found. If a plain number, from 0 to 1.
---@field rain? loam.Value A surface field that weights catchment, 1 by default. If a plain number, from 0 to 1,000.
---@field talus? loam.Value A surface field: the steepest that a hillside stands, 45° by default. Raise it for cliffs of hard rock. If a plain number, from 1 to 85°.
---@field lakes? number At 0 every hollow is drained or silted up, and at 1 each is a lake up to its lowest pass. From 0 to 1. Default 0.3.
---@field cell? number Between the samples that decide the rivers. On a globe it is at most a 24th of the radius. From 16 to 2,048 m. Default 256.

---@class loam.BiomeSpec: loam.Ordered
---@field where? loam.Value A mask. By default everywhere.
---@field color? loam.Color Its colour on maps of biomes.

---@class loam.MaterialSpec
---@field color? loam.Color|loam.PaletteSpec One colour, or a palette. Default `"#8c8c8c"`.
---@field label? string What the picker calls it. By default its name.
---@field hardness? number Slows the dig tool. From 0 to 1,000,000. Default 1.
---@field glow? number How much it shines in the dark. From 0 to 1. Default 0.

---A colour may vary from place to place:
---@class loam.PaletteSpec
---@field palette loam.Color[] Colours, blended from the first to the last. At most 256 items.
---@field by? loam.Value A mask that picks among them. By default a noise of the material's own.

---@class loam.PaintSpec: loam.Ordered
---@field material string What it paints.
---@field depth? loam.Range Metres under the surface. Caves do not count as surface.
---@field slope? loam.Range 0 is a floor, 90 a wall and 180 a ceiling.
---@field altitude? loam.Range Where it matches, in metres.
---@field surface? "floors"|"walls"|"ceilings" Their outer metre, in caves too. Walls are from 45° to 135°.
---@field on? string|string[] The materials that it may cover. Those of fills, beds and paths are covered only if listed.
---@field where? loam.Value A mask, which matches from 0.5.
---@field biome? loam.Biomes Matches where one of these is the heaviest.

---@class loam.RiverSpec: loam.RingSpec
---@field drains? string|loam.Erosion An erosion. The river is then its whole network, with its lakes.
---@field catchment? number With `drains`: the km² at which a stream begins. From 0.001 to 1,000,000. Default 1.
---@field depth? number|loam.Range Below its level: by default 3 m, or with `drains` `{0.6, 3}`. It may be a range where `width` may. From 0.1 to 1,000 m.
---@field level? number By default the sea level, or else 0. With `through` it falls with the land by default, and `drains` takes none. From -100,000 to 100,000 m.
---@field bank? number The least width of its valley's sides: by default 8 m, or with `drains` 3 m. From 0 to 1,000 m.
---@field valley? number The farthest from its centre line that it lowers the land, whatever its `bank`: in high land, a gorge. It must be at least half its `width`. From 0.05 to 100,000 m.
---@field bed? string A material.
---@field scale? number The size of its loops. From 1 to 100,000,000 m. Default 1500.
---@field width? number|loam.Range Of its water: by default 12 m, or with `drains` `{2.5, 40}`. With `drains` or `through` it may be a range, from the source to the largest river. From 0.1 to 1,000 m.

---Both kinds of ring also take these keys:
---@class loam.RingSpec: loam.Ordered
---@field count? integer How many differently seeded rings make up the network. From 1 to 32. Default 1.
---@field along? loam.Value Instead of `scale` and `count`: a surface field whose zero contour it follows.
---@field through? number[][] Instead of those: the places that it runs through in a smooth line, each `{x, z}`, or on a globe `{latitude, longitude}`. They may be 100 km apart in all. At most 1,000 items, each from -1,000,000,000 to 1,000,000,000.
---@field clearance? number Volume layers fade out within this many metres of it. From 0 to 1,000 m. Default 8.
---@field where? loam.Value A surface mask. The ring ends where it falls under 0.5.
---@field biome? loam.Biomes It runs where one of these is the heaviest.

---@class loam.PathSpec: loam.RingSpec
---@field material? string What its track is made of.
---@field sink? number Lowers it. From -1,000 to 1,000 m. Default 0.
---@field shoulder? number The metres over which it blends into the land. From 0 to 200 m. Default 4.
---@field slope? number The steepest that it climbs. It keeps to that by cutting and filling, with wider shoulders where need be. From 0 to 89°.
---@field crossing? "causeway"|"ford" How it meets a level river. It always fords one that has `drains` or `through`. Default `"causeway"`.
---@field scale? number The size of its loops. From 1 to 100,000,000 m. Default 900.
---@field width? number Of its track. From 0.1 to 1,000 m. Default 3.

---@class loam.WaterSpec: loam.Ordered
---@field level? loam.Value Of its surface, which slopes wherever this does. By default the sea level, or else 0. If a plain number, from -100,000 to 100,000 m.
---@field where? loam.Value A surface mask. The lake stands where it is 0.5 or more.
---@field biome? loam.Biomes It stands where one of these is the heaviest.
---@field bottom? loam.Value Floods all air from here up to `level`, for cave lakes. If a plain number, from -100,000 to 100,000 m.
---@field material? string Gives it a name and a look, for lava.

---@class loam.ModelSpec
---@field file? string A `.glb`, `.gltf`, `.obj` or `.vox` in the mod's folder.
---@field scale? number Metres in one of the file's units. By default 1, or 0.1 for `.vox`. From 0.000001 to 1,000,000.
---@field color? loam.Color Multiplies its colours.
---@field front? "-z"|"+z"|"-x"|"+x" The side that goes first when it is a creature. By default `"+z"` for a file, and `"-z"` for parts.
---@field parts? loam.PartSpec[] Instead of `file`. At most 20,000 items.

---Each part has these keys:
---@class loam.PartSpec
---@field shape "box"|"sphere"|"cone"|"cylinder"|"blade"|"wedge" A blade is a two-sided leaf. A wedge has its full height at -z, and slopes down to nothing at +z.
---@field at? loam.Position Its centre. From -10,000 to 10,000 m for each axis. Default `{0, 0, 0}`.
---@field size? number|loam.Position Its full extent. From 0 to 10,000 m for each axis. Default 1.
---@field rotate? loam.Position Degrees about x, y, then z. From -1,000,000 to 1,000,000° for each axis. Default `{0, 0, 0}`.
---@field color? loam.Color By default its material's, or else that of the material that the model is placed with, or else grey.
---@field shade? number A factor on that colour, for beams and trim. From 0 to 4. Default 1.
---@field tip? loam.Color The colour that it fades to at its top.
---@field material? string Supplies its colour and glow.
---@field glow? number By default its material's, or else 0. From 0 to 1.
---@field night? boolean Makes it a light that shows only from dusk to dawn, and is not solid. Its `glow` is then 1 by default. A box with no depth is a window's pane, which is seen only from its -z side. Default `false`.
---@field roughen? number How far its corners stray. From 0 to 1. Default 0.
---@field sides? integer Round a sphere, cone or cylinder. From 3 to 64. Default 8.
---@field taper? number The width of a box's or a cylinder's top over that of its bottom. From 0 to 100. Default 1.
---@field limb? "leg"|"shin"|"arm"|"wing"|"tail"|"neck"|"head"|"ear" What it swings as, when the model is a creature. Parts with the same `limb` and `pivot` move as one.
---@field pivot? loam.Position The point that its limb turns about. By default the top of a leg, a shin or an arm, the foot of an ear, and otherwise the part's nearest point to the middle of the body. From -10,000 to 10,000 m for each axis.

---@class loam.ScatterSpec: loam.Filters
---@field model string|string[] A model, or a list to pick from.
---@field spacing? number No two stand closer, seen from above. From 0.1 to 1,000,000 m. Default 8.
---@field along? string A path, river or road to line on both sides. Objects stand in even rows, about `spacing` apart, with their -z towards it.
---@field offset? number How far beyond the edge of `along` the rows stand. From 0 to 32 m. Default 1.
---@field yaw? number|loam.Range Anticlockwise from above. With `along` it is added to the turn that faces the line. By default any turn, or with `along` none. From -360 to 360°.
---@field align? number 0 is upright, and 1 along the ground's normal. From 0 to 1. Default 0.
---@field sink? number Metres into the ground. From -1,000 to 1,000 m. Default 0.
---@field sway? number|boolean How much wind moves it: 1 for grass. From 0 to 10. Default 0.
---@field solid? boolean Whether it blocks the player. Default `false`.

---Scatter and creatures share these keys.
---@class loam.Filters: loam.Ordered
---@field sites? string|loam.Sites Instead of `spacing`: one on each site.
---@field where? loam.Value A mask: the share of places taken. Noise here makes patches. By default all are taken.
---@field on? string|string[] The materials that it may stand on.
---@field slope? loam.Range Of the ground: 0 is a floor, 90 a wall and 180 a ceiling.
---@field altitude? loam.Range Of the ground, in metres.
---@field biome? loam.Biomes It stands where one of these is the heaviest.
---@field surface? "top"|"floors"|"walls"|"ceilings" The side of the ground that it stands on. All but `"top"` are also found in caves. Default `"top"`.
---@field water? loam.Range The depth of water that it stands in. By default only dry ground.
---@field avoid? table<string|loam.Field,number> Metres to keep from the edge of a path, river or road, or from the objects of an earlier scatter. Paths and roads are avoided unless listed. At most 64 entries, each from 0 to 100,000 m.
---@field size? number|loam.Range Scale factors. From 0.001 to 1,000. Default 1.
---@field view? number The draw distance. By default it follows from the model's size. From 1 to 1,000,000 m.

---@class loam.LandmarkSpec
---@field model string A model's name.
---@field at loam.Position|loam.Pair On the ground at `{x, z}`, or on a globe at `{latitude, longitude}`; or at `{x, y, z}`.
---@field yaw? number Degrees about its upright axis, anticlockwise from above. On a globe, its -z faces north before that. From -1,000,000 to 1,000,000. Default 0.
---@field size? number A scale factor. From 0.001 to 1,000. Default 1.
---@field solid? boolean Whether it blocks the player. Default `false`.
---@field material? string A material whose colour and glow the model takes.
---@field flatten? number Levels the ground within this radius, at the altitude where it stands. No scatter stands there. From 0 to 512 m. Default 0.

---@class loam.StructureSpec: loam.Ordered
---@field spacing? number No two of its sites are closer, nor closer than twice the radius. From 8 to 1,000,000 m.
---@field at? number[][] Instead of `spacing`: its sites, each `{x, z}`, or on a globe `{latitude, longitude}`. At most 256 items, each from -1,000,000,000 to 1,000,000,000.
---@field radius? number All of it lies within this of the site's centre. From 1 to 512 m. Default 32.
---@field where? loam.Value A surface mask: the share of sites taken. A site of `at` is taken from 0.5.
---@field slope? loam.Range Of the ground at the centre, in degrees.
---@field altitude? loam.Range Of the ground at the centre, in metres.
---@field biome? loam.Biomes It stands where one of these is the heaviest.
---@field plan fun(site:loam.Site):boolean? Lays out one site, when that is first needed. Returning `false` leaves it empty.

---@class loam.RoadSpec: loam.Ordered
---@field joins string|string[] A kind of structure, or a list.
---@field reach? number The farthest apart that two may be. By default three spacings, or 3,000 m. It counts for at most 12 times the least spacing. From 1 to 16,000 m.
---@field width? number Of its track. From 1 to 32 m. Default 4.
---@field material? string What its track is made of.
---@field shoulder? number The least metres over which it blends into the land. From 0 to 64 m. Default 4.
---@field slope? number The steepest that it climbs. It winds to keep that. From 1 to 45°. Default 8.
---@field bridge? string The model of one span, which runs along z with its deck at y = 0. It is scaled to about the road's width. By default `base:bridge_span`.

---@class loam.PadSpec
---@field at? loam.Position|loam.Pair Its centre. A triple also gives its level. Default `{0, 0}`.
---@field radius? number Of a round one. From 0.1 to 512 m.
---@field size? number|number[] Instead of `radius`: the sides of a square one, or `{east, south}` before it is turned. From 0.1 to 1,024 m.
---@field yaw? number Degrees anticlockwise from above. From -1,000,000 to 1,000,000. Default 0.
---@field level? number Its altitude. By default the mean of the land under it. On a globe it is rounded to a whole metre. From -100,000 to 100,000 m.
---@field blend? number The metres over which it blends into the land, as far as the structure's radius leaves room. By default 4, and more where it cuts or fills much. From 0 to 512 m.
---@field material? string What its surface is made of.

---@class loam.PieceSpec
---@field model string A model's name.
---@field at? loam.Position|loam.Pair Where its origin stands. With a pair, on the ground as all pads and streets leave it. Default `{0, 0}`.
---@field yaw? number Degrees about its upright axis, anticlockwise from above. From -1,000,000 to 1,000,000. Default 0.
---@field size? number A scale factor. From 0.001 to 1,000. Default 1.
---@field solid? boolean Whether it blocks the player. Default `false`.
---@field material? string A material whose colour and glow the model takes.

---@class loam.SolidSpec
---@field at? loam.Position|loam.Pair Its centre. With a pair, on the ground as the pads so far leave it.
---@field from? loam.Position|loam.Pair Instead of `at`: one end of a capsule.
---@field to? loam.Position|loam.Pair The other end, at most 256 m away.
---@field radius? number At most 128. Default 2.
---@field size? number|loam.Position Instead of `radius`: its full extent.
---@field shape? "sphere"|"box"|"cylinder"|"cone"|"wedge"|"capsule" As for `world:dig`.
---@field yaw? number Degrees about its upright axis, anticlockwise from above.
---@field material? string What a fill is made of. Without it, the paints decide.

---@class loam.StreetSpec
---@field through (loam.Position|loam.Pair)[] The places that it joins in straight lines. At most 1,000 items.
---@field width? number Of its track. From 0.5 to 64 m. Default 3.
---@field material? string What its track is made of.
---@field slope? number The steepest that it climbs, unless the pads that it runs over leave it no choice. From 0 to 45°. Default 16.

---@class loam.ToolSpec: loam.Ordered
---@field label? string By default its name.
---@field on_use fun(world:loam.World,use:loam.Use) Runs on a left click.
---@field on_alt? fun(world:loam.World,use:loam.Use) Runs on a right click.
---@field alt_label? string What the hotbar says that a right click does. An override of `on_alt` should give it anew.
---@field anywhere? boolean Also runs when the player points at no ground, with no `use.hit`. Default `false`.
---@field preview? fun(world:loam.World,use:loam.Use):loam.PlaceSpec[]? Returns the models to show as ghosts: nil, or a list of tables as `world:place` takes them. It cannot edit.
---@field drag? boolean `on_use` runs once, when the left button comes up, with `use.start`. Default `false`.
---@field last? boolean It comes after all tools without this, and so takes no digit key from a later mod's. Default `false`.

---@class loam.RaySpec
---@field objects? boolean Whether it also meets the triangles of objects, solid or not, in its first 1,000 m. Default `false`.

---@class loam.BrushSpec
---@field at? loam.Position Its centre.
---@field from? loam.Position Instead of `at`: one end of a capsule, which is all within `radius` of the line to the other.
---@field to? loam.Position The other end, at most 256 m away.
---@field radius? number At most 128. Default 2.
---@field size? number|loam.Position Instead of `radius`: its full extent.
---@field shape? "sphere"|"box"|"cylinder"|"cone"|"wedge"|"capsule" A cylinder and a cone stand upright. A wedge has its full height at -z, and slopes down to nothing at +z. By default a sphere, or with `from` a capsule.
---@field yaw? number Degrees about its upright axis, anticlockwise from above. By default it is not turned.
---@field material? string For `build`, `paint` and `flatten`. Without it, new ground has what the paints give it.
---@field flood? boolean For `dig` and `flatten`: lets water into the hollow, and on through it. Default `false`.

---@class loam.PlaceSpec
---@field model string A model's name.
---@field at loam.Position Where its origin stands.
---@field size? number A scale factor. Default 1.
---@field yaw? number Degrees about its upright axis, anticlockwise from above. Default 0.
---@field solid? boolean Whether it blocks the player. Default `false`.
---@field material? string A material whose colour and glow the model takes.

---@class loam.CreatureSpec: loam.Filters
---@field model string|string[] A model, or a list to pick from.
---@field spacing? number No two groups appear closer, seen from above. From 1 to 1,000,000 m. Default 100.
---@field structure? string|string[] Instead of `spacing`: a group appears in each of these structures.
---@field mark? string With `structure`: a group appears at each mark of this name, and not at the centre.
---@field appears? boolean With `false`, only `world:spawn` makes one. Default `true`.
---@field group? number|loam.Range How many appear together. From 1 to 64. Default 1.
---@field moves? "walk"|"swim"|"fly" Without `slope`, walkers appear on slopes up to 40°. Without `water`, swimmers appear in 1.2 m or more. Default `"walk"`.
---@field speed? number Metres a second. By default 1.2, or 6 for a flier. From 0 to 100.
---@field run? number Its speed when it flees. By default 4 times `speed`, or 1.5 times for a flier. From 0 to 100.
---@field flee? number Its group runs when the player comes this near. With 0 it never does. From 0 to 100 m. Default 0.
---@field roam? number How far from its home it wanders while it has no order. By default 20, or 40 for a flier, or with `think` 0. From 0 to 200 m.
---@field think? fun(creature:loam.Creature,world:loam.World) Runs about once a second for each that is awake.

---@class loam.WidgetSpec
---@field text? number|boolean|string What it says. With `bar` or `at`, its label.
---@field bar? number Makes it a bar: empty at 0 or less, and full at 1 or more.
---@field at? loam.Position Makes it a marker on this place.
---@field color? loam.Color Of the text, the bar or the marker.

---@class loam.UseSpec
---@field at loam.Position The point that is aimed at, from above. If it is in the air, the hit is on the ground below.
---@field alt? boolean Whether it is the right button. Default `false`.
---@field start? loam.Position For a tool that drags, the point at which the button went down. By default `at`.
---@field radius? number The brush's. From 0.01 to 128 m. Default 2.
---@field shape? "sphere"|"box"|"cylinder" The brush's. Default `"sphere"`.
---@field material? string The picker's. By default the first.
---@field model? string The picker's. By default the first.
---@field turns? integer How many quarter turns the key R has given. From 0 to 3. Default 0.
