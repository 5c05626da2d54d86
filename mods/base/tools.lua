-- The hotbar. These are ordinary tools: any mod can override them or add its own.

---The player's brush, centred on a position.
---@param use loam.Use
---@param at loam.Vec
---@param material? string
---@return loam.BrushSpec
local function brush(use, at, material)
  return { at = at, radius = use.radius, shape = use.shape, material = material }
end

---Where a tool acts: on a globe, the centre of the cell on one side of the face that was hit.
---@param world loam.World
---@param use loam.Use
---@param side number -1 for the ground, 1 for the air
---@return loam.Vec
local function target(world, use, side)
  local cell = world:cell(use.hit.at + use.hit.normal * (0.05 * side))
  return cell and cell.at or use.hit.at
end

---Hard ground gives way more slowly: the brush stands farther out of it, and takes a shallower bite.
---@param world loam.World
---@param use loam.Use
local function dig(world, use)
  local bite = use.radius / math.max(use.hit.hardness, 1)
  world:dig(brush(use, target(world, use, -1) + use.hit.normal * (use.radius - bite)))
end

---@param world loam.World
---@param use loam.Use
local function build(world, use)
  world:build(brush(use, target(world, use, 1), use.material))
end

---@param world loam.World
---@param use loam.Use
local function place(world, use)
  if use.model then
    world:place { model = use.model, at = use.hit.at, yaw = math.random(0, 359) }
  end
end

---Takes away the object that stands nearest to the player's line of sight, within the brush's reach of it.
---@param world loam.World
---@param use loam.Use
local function remove(world, use)
  local far = use.hit and math.min((use.hit.at - use.eye):length(), 32) or 32
  local middle = use.eye + use.direction * (far / 2)
  local nearest, least = nil, use.radius
  for _, object in ipairs(world:objects(middle, far / 2 + use.radius)) do
    local along = math.max(0, math.min((object.at - use.eye):dot(use.direction), far))
    local gap = (use.eye + use.direction * along - object.at):length()
    if gap < least then nearest, least = object, gap end
  end
  if nearest then world:remove(nearest) end
end

loam.tool("dig", { on_use = dig, on_alt = build })
loam.tool("build", { on_use = build, on_alt = dig })

loam.tool("paint", {
  on_use = function(world, use) world:paint(brush(use, target(world, use, -1), use.material)) end,
})

loam.tool("smooth", {
  on_use = function(world, use) world:smooth(brush(use, use.hit.at)) end,
})

-- The right button levels to the player's feet instead, which makes a floor to walk out on.
loam.tool("flatten", {
  on_use = function(world, use) world:flatten(brush(use, use.hit.at)) end,
  on_alt = function(world, use)
    local up = world:up(use.hit.at)
    world:flatten(brush(use, use.hit.at + up * (world:player() - use.hit.at):dot(up)))
  end,
})

loam.tool("place", { on_use = place, on_alt = remove })
loam.tool("remove", { on_use = remove, anywhere = true })
