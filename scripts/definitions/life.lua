---@meta

--[==[
## Life

What changes as time passes. [Games](games.md) says how events and state work, [creatures](creatures.md) how those move,
and [weather](weather.md) how the sky does.
]==]

---Has a function called, with `world`, whenever something happens. [Games](games.md#events) says when each event comes, and
---what else its handler gets.
---
---```lua
---loam.on("edit", function(world, kind)
---  local state = world:state()
---  state[kind] = (state[kind] or 0) + 1
---  world:show(kind, { text = kind .. ": " .. state[kind] })
---end)
---```
---@param event "start"|"tick"|"touch"|"use"|"enter"|"edit"
---@param handler fun(world:loam.World,...:any)
function loam.on(event, handler) end

---A mod's table of numbers, strings, booleans, vecs and tables. It is saved, and outlives reloads and the mod's removal.
---@param name? string The mod's. By default the calling one; a script and the console must give it.
---@return table
function world:state(name) end

---Shows a passing message. In a script it goes to standard error.
---@param text string|number At most 1,000 bytes.
function world:say(text) end

---Shows a text, a bar or a marker, until the same id is given another or nil.
---
---```lua script
---world:show("health", { text = "Health", bar = 0.75, color = "#d9534f" })
---world:show("camp", { text = "Camp", at = world:player() })
---world:show("camp", nil)
---```
---@param id string Each mod has its own. `"mod:id"` is another's.
---@param widget? loam.WidgetSpec
function world:show(id, widget) end

---What is shown under an id, for a script that tests a game.
---@param id string As for `world:show`.
---@return table? widget The same keys, or nil.
function world:shown(id) end

---The time of day, from 0 to 24.
---@param at? loam.Position On a globe, the place whose time is wanted. Without it, that of longitude 0.
---@return number
function world:hour(at) end

---Sets the clock.
---@param hour number It is taken round the clock, so 25 is 1.
function world:set_hour(hour) end

---The weather, with `rain`, `snow`, `wind` and `fog`.
---@return table
function world:weather() end

---Changes the weather. It takes the keys of the sky's `weather`, and each that is left out returns to that.
---@param weather? loam.WeatherSpec
function world:set_weather(weather) end

---The creatures within `radius` of a position, nearest first.
---@param at loam.Position
---@param radius number At most 1,000.
---@return loam.Creature[]
function world:creatures(at, radius) end

---Each has these keys, which follow it as it moves. Its `rule` is nil, as an object's `kind` is.
---@class loam.Creature
---@field id integer Tells it from the others.
---@field kind string The full name of its `loam.creature`.
---@field model string A full name.
---@field at loam.Vec Where it stands, swims or flies.
---@field state table A table of its own, as `world:state` gives. Read it from the creature anew in each handler.
---@field home loam.Vec Where it appeared.
---@field goal? loam.Vec Where it has been told to go, until it arrives or gives up.
---@field fleeing boolean Whether it is running from the player.
---@field size number A scale factor.
---@field yaw number Degrees about its upright axis, anticlockwise from above.
---@field gone boolean Whether it has been removed. Its methods then do nothing.
creature = {}

---Sends it to a place. It finds its own way there, or as near as it can get.
---@param at loam.Position
function creature:go(at) end

---Plays one of its model's clips, once.
---@param clip string
function creature:play(clip) end

---Takes it away for good.
function creature:remove() end

---The creature with an id that a mod has kept in its state.
---@param id integer
---@return loam.Creature? creature It, or nil if it is gone. One that no mod has [changed](creatures.md#what-is-kept) may also be nil while it sleeps.
function world:creature(id) end

---Adds a creature, at the nearest place within 16 m that suits it, or else on the ground at `at`.
---@param kind string The name of a `loam.creature`.
---@param at loam.Position
---@return loam.Creature
function world:spawn(kind, at) end

---In a script or the console, runs the world for so long, as fast as it can and with the same result each time. The
---player stays where they are.
---@param seconds number At most a week. What is less than a tick is added to the next wait.
function world:wait(seconds) end

---In a script or the console, uses a tool, an object or a creature as the player would, but from any distance.
---
---```lua script
---world:use("dig", { at = world:surface(10, 20).at })
---```
---@param thing string|loam.Object|loam.Creature A tool's name, an object or a creature.
---@param how? loam.UseSpec For a tool.
function world:use(thing, how) end
