-- Click the far bank to build a bridge to it from where you stand. Right-click a cliff to bore into it.

local width = loam.setting("width", { default = 3, min = 2, max = 8, description = "Of bridges and tunnels" })
local arch = loam.setting("arch", { default = 0.08, min = 0, max = 0.25, description = "Rise over length" })

-- How far a tunnel goes on past the rock that is pointed at, in metres.
local BORE = 12

---Calls `visit` at each metre of a way that starts at the player's feet.
---@param world loam.World
---@param way loam.Vec
---@param visit fun(at: loam.Vec, up: loam.Vec, along: number, length: number) `along` runs from 0 to 1.
local function walk(world, way, visit)
  local from, length = world:player(), way:length()
  local steps = math.max(math.ceil(length), 1)
  for step = 0, steps do
    local at = from + way * (step / steps)
    visit(at, world:up(at), step / steps, length)
  end
end

loam.tool("bridge", {
  on_use = function(world, use)
    walk(world, use.hit.at - world:player(), function(at, up, along, length)
      local rise = 4 * along * (1 - along) * arch * length
      -- Discs need no turning, so this works in any direction, and on a globe.
      world:build { at = at + up * (rise - 0.7), shape = "cylinder", size = { width, 1.6, width }, material = "planks" }
    end)
  end,

  alt_label = "Tunnel",
  on_alt = function(world, use)
    walk(world, use.direction * ((use.hit.at - use.eye):length() + BORE), function(at, up)
      world:dig { at = at + up * 1.6, shape = "cylinder", size = { width, 3.2, width } }
    end)
  end,
})
