---@meta

--[==[
## Mods and names

A mod is a `.lua` file, or a folder with an `init.lua`. It takes its name from the file or the folder, which may be
anything but `loam`. It runs once per load and describes the world; the engine does the work for each voxel.

Lengths are in metres and angles in degrees, and y is up. A position is `{x, y, z}` or a vec. A range is `{low, high}`,
ends included; `math.huge` leaves an end open. A colour is `"#rrggbb"` or `"#rgb"`.

A folder may have a `mod.toml`, in which every key is optional. The first two are for people who read it.

```toml
description = "Autumn colours for the meadows"
version = "1.0.0"
depends = ["meadows"]  # always loaded first: found beside this mod, in ./mods, or among the shipped mods
optional = ["birds"]   # loaded first, if it is loaded at all
```

| `require` | loads |
|---|---|
| `"trees"`, `"parts.trees"` | `trees.lua` or `parts/trees.lua` of this mod |
| `"other:trees"` | `trees.lua` of the dependency `other` |
| `"loam.trees"` | a module of the standard library |

`"oak"`, defined in the mod `forest`, has the full name `forest:oak`. A bare name means the mod's own, or else the only
match among the loaded mods. Names are looked up after all mods have run, so a definition may use a later one. Each kind
of definition has its own names. The shipped mod `base` always loads first, and its names match last. It has:

| kind | names |
|---|---|
| materials | `stone`, `dirt`, `grass`, `sand`, `gravel`, `clay`, `snow`, `ice`, `wood`, `planks`, `brick`, `slate`, `plaster`, `lampstone`, `limestone`, `ochre`, `thatch`, `tile` |
| models | `lantern`, and the pieces of the building kit |
| tools | `dig`, `build`, `paint`, `smooth`, `flatten`, `place`, `remove`, `wall`, `floor`, `roof`, `door`, `window`, `stairs`, `fence`, `recolor` |

## How it differs from Lua 5.4

| | |
|---|---|
| globals | Each mod has its own, and reading one that was never set is an error. |
| libraries | `string`, `table`, `math`, `utf8` and `coroutine` are there, and each mod has its own copies. `io`, `os`, `debug`, `package`, `load`, `warn` and `string.dump` are not. |
| methods of strings | `function string.shout(s)` makes `s:shout()` work in that mod alone. Replacing one of Lua's own, such as `string.upper`, does not change the method. `getmetatable("")` gives `false`. |
| `pairs` | It goes through the keys that the table had when it was called, and its function is not `next`. |
| the collector | `__gc` is refused, and `collectgarbage` only counts. |
| `print` | It writes to the log. |

## The same world on every machine

`^` and the functions of `math` use Loam's own arithmetic, not the system's, so they give the same bits everywhere.
`math.random` starts from the world seed in each mod, and again after `math.randomseed()`. `pairs` and `next` go in a
fixed order: numbers, then strings, then the rest by what they hold. `table.sort` is stable. `string.upper` and
`string.lower` change only ASCII letters.

These can differ between runs or machines, so shape no land with them:

- the text of a table, a function, a coroutine or NaN, and of `%p` and `%a` in `string.format`;
- the order in `pairs` of keys that are functions or coroutines, or tables that are alike two levels deep;
- `#` of a list with gaps, what is left in a weak table, and `collectgarbage("count")`;
- the native sizes and byte order of `string.pack`.
]==]

---@alias loam.Value loam.Field|number
---@alias loam.Position loam.Vec|number[]
---@alias loam.Pair number[]
---@alias loam.Range number[]
---@alias loam.Color string

---The `loam` table has one plain value:
---@class loam
---@field seed integer The world seed.
loam = {}

---Sets up the world as a whole. A later call replaces only the keys that it gives.
---@param spec loam.WorldSpec
function loam.world(spec) end

---Declares a value that people can change, with a control in the window or with `--set [mod:]name=value`.
---
---```lua
---local relief = loam.setting("relief", { default = 40, min = 0, max = 200 })
---loam.layer("hills", { height = loam.noise2("hills", { scale = 300, octaves = 5 }) * relief })
---```
---@param name string
---@param spec loam.SettingSpec
---@return any value A plain number, boolean or string, like `default`.
function loam.setting(name, spec) end

---Changes a definition of any mod. Overrides apply in order, after all mods have run.
---
---A table replaces the keys that it gives, and `false` unsets one. A function gets a copy of the spec, and returns such
---a table. It may instead change the copy, and return that or nothing: a key that it has set to nil is then unset. For
---the kind `"field"` it gets the field, and every use sees the one that it returns. Settings and noises cannot be
---overridden.
---
---```lua
---loam.layer("hills", { height = loam.noise2("hills", { scale = 300 }) * 20 })
---loam.override("layer", "hills", function(old) return { height = old.height:terrace(4, 0.8) } end)
---```
---@param kind string `"layer"`, `"material"`, `"field"` and so on.
---@param name string
---@param change table|function|loam.Value
function loam.override(kind, name, change) end

---Drops a definition. It is an error if something still uses it.
---@param kind string
---@param name string
function loam.remove(kind, name) end

---Stops a warning about a definition of any mod, where that is meant. Each warning gives the line to write.
---
---```lua
---loam.paint("snow", { material = "snow", altitude = { 900, math.huge } }) -- For mods that add mountains.
---loam.silence("paint", "snow", "unmatched")
---```
---@param kind string `"noise"`, `"layer"`, `"paint"`, `"water"`, `"model"`, `"scatter"`, `"structure"`, `"road"`, `"creature"` or `"image"`.
---@param name string For an image, its `file`.
---@param warning? string One of those in [Warnings](warnings.md). Without it, all are stopped.
function loam.silence(kind, name, warning) end

---Whether a mod is part of this world, for use with `optional` in `mod.toml`.
---@param name string
---@return boolean
function loam.loaded(name) end

---Makes a position with `.x`, `.y` and `.z`. Vecs add and subtract, and multiply and divide by numbers or by each other.
---@param x number
---@param y number
---@param z number
---@return loam.Vec
function loam.vec(x, y, z) end

---@class loam.Vec
---@field x number
---@field y number
---@field z number
---@operator add(loam.Position): loam.Vec
---@operator sub(loam.Position): loam.Vec
---@operator mul(loam.Position|number): loam.Vec
---@operator div(loam.Position|number): loam.Vec
---@operator unm: loam.Vec
local vec = {}

---Its distance from the origin.
---@return number
function vec:length() end

---The vec of length 1 that points the same way. A vec of length 0 stays as it is.
---@return loam.Vec
function vec:normalized() end

---The dot product.
---@param other loam.Position
---@return number
function vec:dot(other) end

---The cross product.
---@param other loam.Position
---@return loam.Vec
function vec:cross(other) end
