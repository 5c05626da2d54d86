-- Animals and people. Each recipe returns a spec for `loam.model`, with limbs that swing when it is a creature.
-- Another `seed` gives another of its kind. All face -z.

local options = require "loam.options"

local animals = {}

---A doe, or a stag with antlers. `height` is at the shoulder, in metres.
---@param given { height: number?, color: string?, antlers: boolean?, spots: boolean?, seed: integer? }?
---@return table
function animals.deer(given)
  local o = options.fill(given, { height = 1.1, color = "#b0713c", antlers = false, spots = false, seed = 1 })
  return require("loam.animals.deer")(o)
end

---A cloud of wool on four legs. `height` is at the shoulder, in metres.
---@param given { height: number?, color: string?, face: string?, horns: boolean?, seed: integer? }?
---@return table
function animals.sheep(given)
  local o = options.fill(given, { height = 0.85, color = "#f0e9d8", face = "#3d3532", horns = false, seed = 1 })
  return require("loam.animals.sheep")(o)
end

---With a beard, and horns that sweep back. `height` is at the shoulder, in metres.
---@param given { height: number?, color: string?, horns: boolean?, seed: integer? }?
---@return table
function animals.goat(given)
  local o = options.fill(given, { height = 0.8, color = "#e6dfd0", horns = true, seed = 1 })
  return require("loam.animals.goat")(o)
end

---It beats its wings and glides, and folds them to walk. `span` is from tip to tip, in metres.
---@param given { span: number?, color: string?, breast: string?, beak: string?, seed: integer? }?
---@return table
function animals.bird(given)
  local o = options.fill(given, { span = 0.9, color = "#56708f", breast = "#f2ece0", beak = "#f0a830", seed = 1 })
  return require("loam.animals.bird")(o)
end

---Its origin is in its middle. `length` is in metres.
---@param given { length: number?, color: string?, belly: string?, fins: string?, seed: integer? }?
---@return table
function animals.fish(given)
  local o = options.fill(given, { length = 0.55, color = "#d9702e", belly = "#f6e9cf", fins = "#e8a04a", seed = 1 })
  return require("loam.animals.fish")(o)
end

---@class loam.animals.VillagerOptions
---@field height? number To the top of the head, in metres.
---@field clothes? string A colour.
---@field skin? string A colour.
---@field hair? string A colour.
---@field dress? boolean Or else a tunic and trousers.
---@field beard? boolean
---@field hat? "none"|"straw"|"cap"|"hood"|"scarf"
---@field seed? integer

---A person. The seed chooses whatever is not given.
---@param given loam.animals.VillagerOptions?
---@return table
function animals.villager(given)
  local villager = require "loam.animals.villager"
  local o = options.fill(given, villager.looks(type(given) == "table" and given.seed or 1))
  if not villager.has_hat(o.hat) then
    error(('`hat` must be "none", "straw", "cap", "hood" or "scarf", not `%s`'):format(tostring(o.hat)), 2)
  end
  return villager.build(o)
end

return animals
