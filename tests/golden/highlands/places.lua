-- Where people live, or did: villages and farms in the valleys, inns and ruins on the hills, and roads between.

local buildings = require "loam.buildings"
local kit = require "loam.kit"
local villages = require "loam.villages"

local mottle, height = loam.get("mottle"), loam.get("height")
loam.material("track", { color = { palette = { "#a8946c", "#c0ad84" }, by = mottle } })

local lowland = height:below(0.22)
local valleys = loam.get("land_above_river"):below(45)
local hilltops = loam.ground:curvature(160):above(4)

-- Earlier kinds win a contested place. A plan that finds its land too steep or wet leaves the site empty.
local in_the_lowland = villages.village {
  style = { "thatched", "timbered", "timbered", "southern", "slated" }, street = "track", soil = "soil",
}
local in_the_mountains = villages.village {
  style = { "alpine", "alpine", "slated" }, houses = { 9, 16 }, fields = { 1, 3 }, street = "track", soil = "soil",
}
loam.structure("villages", {
  spacing = 380, radius = 95, slope = { 0, 10 }, altitude = { 3, 900 },
  where = valleys * height:below(0.6) * (1 - lowland * 0.5),
  plan = function(site)
    if site.altitude > 260 then return in_the_mountains(site) end
    return in_the_lowland(site)
  end,
})

loam.structure("farms", {
  spacing = 380, radius = 52, slope = { 0, 11 }, altitude = { 3, 900 }, where = height:below(0.6) * (1 - lowland * 0.6),
  plan = villages.farm { style = { "thatched", "slated" }, street = "track", soil = "soil" },
})

-- An inn stands on a ridge, with a gate on either side. It draws the roads over the pass, from one valley to the next.
loam.structure("inns", {
  spacing = 300, radius = 30, slope = { 0, 20 }, altitude = { 60, 700 },
  where = (1 - valleys) * loam.ground:blur(90):steepness():below(11, 2),
  plan = function(site)
    local best, drop = nil, 12
    for yaw = 0, 150, 30 do
      local x, z = kit.turn(0, 200, yaw)
      local lesser = site.altitude - math.max(site:ground(x, z), site:ground(-x, -z))
      if lesser > drop then best, drop = yaw, lesser end
    end
    if not best then return false end
    local front = buildings.house(site, { at = { kit.turn(12, 0, best) }, yaw = best + 90, style = "alpine" })
    if not front then return false end
    local x, z = kit.turn(0, 22, best)
    site:path { through = { front, { 0, 0 } }, width = 2, material = "track" }
    site:path { through = { { x, z }, { 0, 0 }, { -x, -z } }, width = 4, material = "track" }
    site:gate(x, z)
    site:gate(-x, -z)
  end,
})

loam.structure("ruins", {
  spacing = 200, radius = 22, slope = { 0, 16 }, altitude = { 20, 900 }, where = hilltops * height:below(0.8),
  plan = function(site)
    local build = math.random() < 0.75 and buildings.ruin or buildings.tower
    return build(site, { style = { "slated", "timbered" } }) ~= nil
  end,
})

loam.road("roads", { joins = { "villages", "farms", "inns" }, reach = 2000, width = 4, slope = 10, material = "track" })
