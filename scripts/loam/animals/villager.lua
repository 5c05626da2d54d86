-- A villager, drawn 1.7 m tall.

local Body = require "loam.animals.body"
local parts = require "loam.parts"

local villager = {}

local CLOTHES = { "#b5483a", "#3f6f9e", "#5c8a48", "#d0a03c", "#84568c", "#3f8a84", "#c2703a", "#a8526e" }
local TROUSERS = { "#5b4a3a", "#4a5260", "#6e6250", "#46503c" }
local SKINS = { "#f2c8a4", "#e4b088", "#c88e62", "#9c6842", "#764c30" }
local HAIRS = { "#33261e", "#5e3e24", "#9a4f26", "#d4ac58", "#cfcac2" }
local LEATHER, LINEN, STRAW = "#4a3424", "#efe6d0", "#e2c270"

---Each adds a hat of a colour to a head.
---@type table<string, fun(body: loam.animals.Body, color: string)>
local HATS = {}

function HATS.none() end

function HATS.straw(body, color)
  body:rod({ 0, 1.635, 0.01 }, { 0, 1.68, 0.02 }, { 0.54, 0.28 }, STRAW, { sides = 10 })
  body:rod({ 0, 1.665, 0.017 }, { 0, 1.78, 0.042 }, { 0.3, 0.21 }, STRAW, { sides = 8 })
  body:rod({ 0, 1.67, 0.018 }, { 0, 1.71, 0.027 }, { 0.315, 0.285 }, color, { sides = 8 })
end

function HATS.cap(body, color)
  body:ball({ 0.015, 1.685, 0 }, { 0.37, 0.15, 0.38 }, color, { sides = 8, rotate = { 6, 0, -9 } })
  body:lobe({ -0.13, 1.68, -0.04 }, { -0.19, 1.86, 0.14 }, { 0.02, 0.06 }, LINEN)
end

function HATS.hood(body, color)
  body:ball({ 0, 1.565, 0.055 }, { 0.37, 0.39, 0.36 }, color, { sides = 8 })
  body:rod({ 0, 1.62, 0.13 }, { 0, 1.52, 0.33 }, { 0.2, 0.02 }, color)
  body:rod({ 0, 1.3, 0.01 }, { 0, 1.44, 0.02 }, { 0.44, 0.2 }, color, { sides = 8 })
end

function HATS.scarf(body)
  body:ball({ 0, 1.605, 0.03 }, { 0.345, 0.27, 0.35 }, LINEN, { sides = 8, rotate = { 20, 0, 0 } })
  for side = -1, 1, 2 do
    body:lobe({ 0, 1.54, 0.17 }, { side * 0.06, 1.39, 0.24 }, { 0.07, 0.03 }, LINEN)
  end
end

---@generic T
---@param roll fun(low: number, high: number): number
---@param list T[]
---@return T
local function pick(roll, list)
  return list[math.floor(roll(1, #list + 1))]
end

---@param name any
---@return boolean
function villager.has_hat(name)
  return HATS[name] ~= nil
end

---The options of `animals.villager` as a seed chooses them.
---@param seed integer
---@return loam.animals.VillagerOptions
function villager.looks(seed)
  local roll = parts.dice(seed)
  -- By turns, so that any few seeds in a row make a mixed crowd.
  local dress = math.floor(seed) % 2 == 0
  return {
    height = 1.7,
    clothes = CLOTHES[math.floor(seed) * 3 % #CLOTHES + 1],
    skin = pick(roll, SKINS),
    hair = pick(roll, HAIRS),
    dress = dress,
    beard = roll(0, 1) < 0.45 and not dress,
    hat = pick(roll, dress and { "none", "none", "scarf", "straw" } or { "none", "straw", "cap", "hood" }),
    seed = seed,
  }
end

---@param body loam.animals.Body
---@param o loam.animals.VillagerOptions
local function trunk(body, o)
  local function cloth(low, high, wide, deep, taper, color)
    local at, size = { 0, (low + high) / 2, 0 }, { wide, high - low, deep }
    body:add({ shape = "cylinder", sides = 8, at = at, size = size, taper = taper }, color)
  end
  local shaded = { parts.shade(o.clothes, 0.8), o.clothes }
  cloth(0.98, 1.33, 0.41, 0.28, 1.2, o.clothes)
  cloth(1.33, 1.4, 0.41, 0.28, 0.45, o.clothes)
  cloth(1.385, 1.415, 0.2, 0.18, 0.9, LINEN)
  cloth(0.96, 1.02, 0.365, 0.26, 1, o.dress and LINEN or LEATHER)
  if o.dress then
    cloth(0.32, 0.98, 0.58, 0.56, 0.5, shaded)
    body:box({ 0, 0.73, -0.195 }, { 0.24, 0.5, 0.015 }, LINEN, { taper = 0.65, rotate = { 12, 0, 0 } })
  else
    cloth(0.7, 0.98, 0.46, 0.35, 0.72, shaded)
    body:box({ 0, 0.99, -0.13 }, { 0.06, 0.055, 0.02 }, STRAW)
    body:ball({ 0.13, 0.9, -0.13 }, { 0.1, 0.13, 0.08 }, "#8a6238", { sides = 5 })
  end
end

---@param body loam.animals.Body
---@param o loam.animals.VillagerOptions
---@param roll fun(low: number, high: number): number
local function head(body, o, roll)
  body:limb("head", { 0, 1.4, 0 })
  body:ball({ 0, 1.54, 0 }, { 0.29, 0.3, 0.28 }, o.skin, { sides = 8 })
  body:ball({ 0, 1.525, -0.14 }, { 0.05, 0.06, 0.06 }, parts.shade(o.skin, 0.92), { sides = 4 })
  for side = -1, 1, 2 do
    body:box({ side * 0.058, 1.562, -0.122 }, { 0.026, 0.042, 0.03 }, Body.DARK)
  end
  if o.beard then
    body:ball({ 0, 1.44, -0.075 }, { 0.22, 0.18, 0.17 }, o.hair)
  end
  if o.hat ~= "hood" then
    body:ball({ 0, 1.6, 0.025 }, { 0.315, 0.23, 0.32 }, o.hair, { sides = 8, rotate = { 22, 0, 0 } })
    body:ball({ 0, 1.53, 0.07 }, { 0.28, 0.22, 0.2 }, o.hair)
  end
  if o.dress and o.hat ~= "hood" then
    if o.hat == "none" and roll(0, 1) < 0.5 then
      body:ball({ 0, 1.66, 0.16 }, 0.15, o.hair)
    else
      body:ball({ 0, 1.42, 0.11 }, { 0.27, 0.38, 0.15 }, o.hair)
    end
  end
  HATS[o.hat](body, parts.shade(pick(roll, CLOTHES), 0.8))
end

---@param o loam.animals.VillagerOptions All of them.
---@return table
function villager.build(o)
  local body, roll = Body.new(), parts.dice(o.seed + 1000)
  local trousers = o.dress and parts.shade(o.clothes, 0.8) or pick(roll, TROUSERS)
  local sleeves = roll(0, 1) < 0.5 and LINEN or o.clothes
  trunk(body, o)
  for side = -1, 1, 2 do
    local x = side * 0.085
    local hip, knee = { x, 0.82, 0 }, { x, 0.44, 0 }
    -- Under a dress only the shins show.
    body:limb("leg", hip)
    body:rod(hip, knee, o.dress and { 0.02, 0.02 } or { 0.17, 0.135 }, trousers, { sides = 6 })
    body:limb("shin", knee)
    body:ball(knee, o.dress and 0.1 or 0.135, trousers, { sides = 5 })
    body:rod(knee, { x, 0.2, 0 }, { o.dress and 0.1 or 0.13, 0.11 }, trousers, { sides = 6 })
    body:rod({ x, 0.24, 0 }, { x, 0.05, 0 }, { 0.135, 0.115 }, LEATHER, { sides = 6 })
    body:box({ x, 0.04, -0.035 }, { 0.125, 0.08, 0.23 }, LEATHER, { taper = 0.8 })

    local shoulder, wrist = { side * 0.215, 1.29, 0 }, { side * 0.285, 0.88, -0.02 }
    body:limb("arm", shoulder)
    body:ball({ side * 0.21, 1.29, 0 }, { 0.16, 0.15, 0.14 }, sleeves)
    body:rod(shoulder, wrist, { 0.125, 0.1 }, sleeves)
    body:ball({ side * 0.29, 0.84, -0.025 }, { 0.09, 0.12, 0.1 }, o.skin, { sides = 5 })
  end
  head(body, o, roll)
  return body:spec(o.height / 1.7)
end

return villager
