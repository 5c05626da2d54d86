-- A treasure hunt. Change its rules while you play: all that it must remember is in `world:state()`.

local wanted = loam.setting("relics", { default = 3, min = 1, max = 12, step = 1, description = "How many win" })

---The nearest structure of a kind that the hunt has not used yet, and that has a mark.
---@param world loam.World
---@param kind string
---@param mark string
---@return loam.Vec?
local function next_mark(world, kind, mark)
  local used = world:state().used
  for _, radius in ipairs { 700, 1500, 3000, 6000 } do
    for _, place in ipairs(world:structures(world:player(), radius)) do
      if place.kind == kind and place.marks[mark] and not used[place.id] then
        used[place.id] = true
        return place.marks[mark][1]
      end
    end
  end
end

---Chooses the next village if one is needed, and shows how the hunt stands.
---@param world loam.World
local function refresh(world)
  local state = world:state()
  state.found, state.used = state.found or 0, state.used or {}
  local has_won = state.found >= wanted
  if not (has_won or state.village or state.altar) then
    state.village = next_mark(world, "highlands:villages", "square")
  end
  world:show("score", { text = has_won and "You have them all!" or state.found .. " of " .. wanted .. " relics" })
  world:show("village", not has_won and state.village and { text = "Ask here", at = state.village } or nil)
  world:show("clue", state.altar and { text = state.clue } or nil)
end
loam.on("start", refresh)

local relic = loam.model("relic", { parts = {
  { shape = "cone", at = { 0, 0.55, 0 }, size = { 0.5, 0.3, 0.5 }, color = "#e0b040" },
  { shape = "sphere", at = { 0, 0.95, 0 }, size = 0.6, color = "#ffd75a", glow = 0.8 },
} })

local WINDS = { "north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west" }

---@param way loam.Vec
---@return string
local function in_words(way)
  local wind = WINDS[math.floor(math.atan(way.x, -way.z) / math.pi * 4 + 0.5) % 8 + 1]
  return ("%.0f m to the %s, %s"):format(way:length() // 10 * 10, wind, way.y > 0 and "higher up" or "lower down")
end

loam.on("enter", function(world, place)
  local state = world:state()
  if not state.village or (state.village - place.at):length() > place.radius then return end
  state.altar = next_mark(world, "highlands:ruins", "relic")
  if state.altar then
    world:place { model = relic, at = state.altar }
    state.clue = "A ruin lies " .. in_words(state.altar - state.village) .. " than the village."
  end
  world:say(state.altar and state.clue or "Nobody here knows of a ruin.")
  state.village = nil
  refresh(world)
end)

---@param world loam.World
---@param thing loam.Object|loam.Creature
local function take(world, thing)
  local state = world:state()
  if thing.model ~= relic or not state.altar then return end
  world:remove(thing)
  state.found, state.altar = state.found + 1, nil
  world:say("You have found a relic.")
  refresh(world)
end
loam.on("touch", take)
loam.on("use", take)

-- The clue is only roughly right, so a bar fills over the last 300 m.
loam.on("tick", function(world)
  local altar = world:state().altar
  local warmth = altar and 1 - (altar - world:player()):length() / 300
  world:show("warmth", warmth and warmth > 0 and { text = "Warmer", bar = warmth, color = "#ffb340" } or nil)
end)
