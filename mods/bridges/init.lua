-- Click the far bank to build a bridge to it from where you stand. Right-click to bore a tunnel instead.

local width = loam.setting("width", { default = 3, min = 2, max = 8, description = "Of bridges and tunnels" })
local arch = loam.setting("arch", { default = 0.08, min = 0, max = 0.25, description = "Rise over length" })

local LONGEST = 120

---Calls `visit` at each metre from the player's feet to the place pointed at.
---@param world loam.World
---@param use loam.Use
---@param visit fun(at: loam.Vec, up: loam.Vec, along: number, length: number) `along` runs from 0 to 1.
local function walk(world, use, visit)
  local from = world:player()
  local way = use.hit.at - from
  local length = way:length()
  if length > LONGEST then
    print(("That is %.0f m away, and this tool reaches %d m."):format(length, LONGEST))
    return
  end
  local steps = math.max(math.ceil(length), 1)
  for step = 0, steps do
    local at = from + way * (step / steps)
    visit(at, world:up(at), step / steps, length)
  end
end

loam.tool("bridge", {
  on_use = function(world, use)
    walk(world, use, function(at, up, along, length)
      local rise = 4 * along * (1 - along) * arch * length
      -- Discs need no turning, so this works in any direction, and on a globe.
      world:build { at = at + up * (rise - 0.7), shape = "cylinder", size = { width, 1.6, width }, material = "planks" }
    end)
  end,

  on_alt = function(world, use)
    walk(world, use, function(at, up)
      world:dig { at = at + up * 1.6, shape = "cylinder", size = { width, 3.2, width } }
    end)
  end,
})
