---@meta

--[==[
## Playing

Tools and [handlers](#life) get `world` as an argument. In the console and in `loam run` scripts it is a global. Each reads its own edits, and
if it fails, none of them is kept. Positions on a globe are measured from its centre.
]==]

---`use` has these keys:
---@class loam.Use
---@field hit loam.Hit The ground that the player points at. With `anywhere`, `preview` or `drag`, it may be nil.
---@field object? loam.Object The object that the player points at, if its triangles are nearer than the ground.
---@field object_hit? loam.Hit Where the ray meets that object.
---@field start? loam.Start During a drag and at its end, what was pointed at when the button went down.
---@field yaw integer 0, 90, 180 or 270. The key R turns it.
---@field eye loam.Vec The position of the player's eye.
---@field direction loam.Vec The way that the player looks, of length 1.
---@field radius number The brush's.
---@field shape string The brush's.
---@field material string The picker's.
---@field model? string The picker's.

---A hit has these:
---@class loam.Hit
---@field at loam.Vec A point on the ground, or on the object.
---@field altitude number In metres.
---@field normal loam.Vec Out of the ground, of length 1.
---@field slope number 0 on a floor, 90 on a wall, 180 on a ceiling.
---@field material string A full name. On an object it is that object's, and nil if it has none.
---@field hardness number The material's.
---@field biome? string The full name of the heaviest.
---@field object? loam.Object What a ray with `objects` met, unless that was the ground.

---The start of a drag is a hit on the nearer of the ground and an object, with one more key:
---@class loam.Start: loam.Hit
---@field ground? loam.Hit If it is on an object, the ground behind that.

---A point of a river has these:
---@class loam.RiverPoint
---@field at loam.Vec The middle of the water's surface.
---@field width number In metres.
---@field catchment number The km² that drain through it, or 0 in a river with `through`.

---The way down a river is a list of such points, with one more key:
---@class loam.RiverCourse: { [integer]: loam.RiverPoint }
---@field ending "sea"|"lake"|"end" What it ends in. Only a river with `through` ends in `"end"`.

---@class loam.World
world = {}

---The topmost ground. On a globe, the two numbers are latitude and longitude.
---
---```lua script
---local hit = world:surface(10, 20)
---print(hit.altitude, hit.material)
---```
---@param x number
---@param z number
---@return loam.Hit? hit A hit, or nil.
function world:surface(x, z) end

---The level of the water, if there is any. On a globe, the two numbers are latitude and longitude.
---@param x number
---@param z number
---@return number?
function world:water(x, z) end

---Follows the nearest river with `drains` or `through` to its end, through any lakes on the way. On a globe, the two
---numbers are latitude and longitude.
---
---```lua script
---local course = world:downstream(0, 0)
---if course then print(course.ending, course[#course].at) end
---```
---@param x number
---@param z number
---@return loam.RiverCourse? course Points at most 8 m apart, or nil if no such river is within 2 km.
function world:downstream(x, z) end

---The value of a published field, or of `"ground"`, `"density"` (edits included), `"depth"` or `"slope"`.
---@param name string
---@param at loam.Position
---@return number
function world:sample(name, at) end

---A material's full name, `"air"` or `"water"`.
---@param at loam.Position
---@return string
function world:material(at) end

---The first ground along a ray, or the first object if it is asked for and nearer.
---
---```lua script
---local hit = world:raycast({ 0, 200, 0 }, { 0, -1, 0 }, 400, { objects = true })
---if hit and hit.object then world:remove(hit.object) end
---```
---@param from loam.Position
---@param direction loam.Position
---@param reach? number Default 1000.
---@param options? loam.RaySpec
---@return loam.Hit? hit A hit, or nil.
function world:raycast(from, direction, reach, options) end

---The objects within `radius` of a position, nearest first.
---@param at loam.Position
---@param radius number At most 256.
---@return loam.Object[]
function world:objects(at, radius) end

---Each has these keys:
---@class loam.Object
---@field rule? string The full name of its scatter, structure, road or `loam.place`, unless a player placed it.
---@field model string A full name.
---@field at loam.Vec Where its origin stands.
---@field size number A scale factor.
---@field yaw number Degrees about its upright axis, anticlockwise from above.
---@field material? string The full name of the material that it was placed with.
---@field solid boolean Whether it blocks the player.
---@field id integer Tells it from the others.

---The structures whose centres lie within `radius` of a position, seen from above, nearest first.
---@param at loam.Position
---@param radius number At most 16,000.
---@return loam.Structure[]
function world:structures(at, radius) end

---Each has these keys:
---@class loam.Structure
---@field id integer Tells it from the others. It follows from the seed, the kind's name and the place.
---@field kind string A full name.
---@field at loam.Vec Its centre, on the ground.
---@field radius number In metres.
---@field gates loam.Vec[] On the ground.
---@field marks table<string,loam.Vec[]> The points that its plan marked, by name.

---Each road that comes within `radius` of a position, seen from above.
---@param at loam.Position
---@param radius number At most 16,000.
---@return loam.Road[]
function world:roads(at, radius) end

---Each has these keys:
---@class loam.Road
---@field kind string A full name.
---@field from integer The `id` of the structure at whose gate it begins.
---@field to integer The same for its end.
---@field points loam.RoadPoint[] At most 4 m apart.

---A point of a road has these:
---@class loam.RoadPoint
---@field at loam.Vec The middle of its surface.
---@field bridge boolean Whether it is on a bridge.

---The direction against gravity.
---@param at loam.Position
---@return loam.Vec
function world:up(at) end

---On a globe, the cell that holds a position. In a flat world, nil.
---@param at loam.Position
---@return loam.Cell?
function world:cell(at) end

---@class loam.Cell
---@field at loam.Vec Its centre.
---@field neighbors loam.Vec[] The centres of the 5 or 6 round it.

---Empties a brush.
---@param brush loam.BrushSpec
function world:dig(brush) end

---Fills a brush with ground.
---@param brush loam.BrushSpec
function world:build(brush) end

---Gives the ground in a brush its `material`.
---@param brush loam.BrushSpec
function world:paint(brush) end

---Rounds off the ground in a brush.
---@param brush loam.BrushSpec
function world:smooth(brush) end

---Levels the ground in a brush to the altitude of its centre.
---@param brush loam.BrushSpec
function world:flatten(brush) end

---Adds an object.
---@param spec loam.PlaceSpec
function world:place(spec) end

---Takes away an object that `world:objects`, a ray or an event gave. It takes a creature too.
---@param object loam.Object|loam.Creature
function world:remove(object) end

---Takes back one tool use, console line or script call, and what a tool or a line did to state. A handler cannot.
---@return boolean undone Whether there was one.
function world:undo() end

---Brings back what was last undone.
---@return boolean redone Whether there was anything.
function world:redo() end

---The position of the player's feet.
---@return loam.Vec
function world:player() end

---Moves the player.
---@param at loam.Position
function world:teleport(at) end
