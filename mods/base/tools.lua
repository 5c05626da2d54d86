-- The hotbar. These are ordinary tools: any mod can override them or add its own.

---The player's brush, centred on a position.
---@param use loam.Use
---@param at loam.Vec
---@param material? string
---@return loam.BrushSpec
local function brush(use, at, material)
  return { at = at, radius = use.radius, shape = use.shape, material = material }
end

---The same, for a tool that takes ground away. Water runs into what it opens.
---@param use loam.Use
---@param at loam.Vec
---@return loam.BrushSpec
local function flooding(use, at)
  return { at = at, radius = use.radius, shape = use.shape, flood = true }
end

-- The two sides of the surface, as factors on its normal.
local GROUND, AIR = -1, 1

-- A brush up to this radius could fall between the voxels, which are a metre apart.
local SMALL = 1

---The centre of the voxel nearest to the hit, on one side of the surface. A flat world has one at each whole metre.
---@param world loam.World
---@param hit loam.Hit
---@param side number
---@return loam.Vec?
local function nearest_voxel(world, hit, side)
  local middle = loam.vec(math.floor(hit.at.x + 0.5), math.floor(hit.at.y + 0.5), math.floor(hit.at.z + 0.5))
  local nearest, least = nil, math.huge
  for index = 0, 26 do
    local at = middle + loam.vec(index % 3 - 1, index // 3 % 3 - 1, index // 9 - 1)
    local gap = (at - hit.at):length()
    if gap < least and (world:sample("density", at) > 0) == (side == GROUND) then nearest, least = at, gap end
  end
  return nearest
end

---Where to centre the brush: on the hit, or on a globe on the cell at one side of the face that was hit.
---@param world loam.World
---@param use loam.Use
---@param side number
---@param lift? number How far to stand out of the ground, in metres.
---@return loam.Vec
local function target(world, use, side, lift)
  local cell = world:cell(use.hit.at + use.hit.normal * (0.05 * side))
  local at = (cell and cell.at or use.hit.at) + use.hit.normal * (lift or 0)
  local voxel = use.radius <= SMALL and (cell and cell.at or nearest_voxel(world, use.hit, side))
  if not voxel then return at end
  -- A small brush moves just far enough to take in the whole of that voxel, so it always leaves a mark.
  local slack, gap = math.max(use.radius - 0.5, 0), (at - voxel):length()
  return gap > slack and voxel + (at - voxel) * (slack / gap) or at
end

---Hard ground gives way more slowly: the brush stands farther out of it, and takes a shallower bite.
---@param world loam.World
---@param use loam.Use
local function dig(world, use)
  local bite = use.radius / math.max(use.hit.hardness, 1)
  world:dig(flooding(use, target(world, use, GROUND, use.radius - bite)))
end

---@param world loam.World
---@param use loam.Use
local function build(world, use)
  world:build(brush(use, target(world, use, AIR), use.material))
end

---@param world loam.World
---@param use loam.Use
local function place(world, use)
  if use.model then
    world:place { model = use.model, at = use.hit.at, yaw = math.random(0, 359) }
  end
end

---Takes away the object that is pointed at, or else the nearest to the line of sight, within the brush's reach of it.
---@param world loam.World
---@param use loam.Use
local function remove(world, use)
  if use.object then return world:remove(use.object) end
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

loam.tool("dig", { on_use = dig, on_alt = build, alt_label = "Build" })
loam.tool("build", { on_use = build, on_alt = dig, alt_label = "Dig" })

loam.tool("paint", {
  on_use = function(world, use) world:paint(brush(use, target(world, use, GROUND), use.material)) end,
})

loam.tool("smooth", {
  on_use = function(world, use) world:smooth(brush(use, use.hit.at)) end,
})

-- The right button levels to the player's feet instead, which makes a floor to walk out on.
loam.tool("flatten", {
  on_use = function(world, use) world:flatten(flooding(use, use.hit.at)) end,
  alt_label = "Flatten to your feet",
  on_alt = function(world, use)
    local up = world:up(use.hit.at)
    world:flatten(flooding(use, use.hit.at + up * (world:player() - use.hit.at):dot(up)))
  end,
})

loam.tool("place", { on_use = place, on_alt = remove, alt_label = "Remove" })
loam.tool("remove", { on_use = remove, anywhere = true })
