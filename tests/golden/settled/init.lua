-- People for a world that has none: `loam meadows settled`, or `loam planet settled`.

local buildings = require "loam.buildings"
local villages = require "loam.villages"

local dungeons = loam.setting("dungeons", { default = true, description = "Carved rooms, which slow the land" })

-- The planet is only 2.5 km round, so there all is smaller and closer together.
local is_small = loam.loaded("planet")
local apart = is_small and 130 or 450

local street = loam.loaded("meadows") and "meadows:gravel" or "base:gravel"
local mild = is_small and loam.latitude:abs():below(52) or 1

loam.structure("villages", {
  spacing = apart, radius = is_small and 52 or 90, slope = { 0, 10 }, altitude = { 1.5, 200 }, where = mild,
  plan = villages.village { houses = is_small and { 7, 12 } or { 12, 26 }, street = street },
})

loam.structure("farms", {
  spacing = apart, radius = is_small and 36 or 52, slope = { 0, 10 }, altitude = { 1.5, 200 }, where = mild,
  plan = villages.farm { street = street },
})

loam.structure("ruins", {
  spacing = apart * 0.6, radius = 22, slope = { 0, 14 }, altitude = { is_small and 8 or 30, 340 },
  plan = function(site)
    local build = math.random() < 0.7 and buildings.ruin or buildings.tower
    return build(site) ~= nil
  end,
})

loam.road("roads", { joins = { "villages", "farms" }, reach = apart * 3, width = 3.5, slope = 12, material = street })

if dungeons then
  loam.structure("dungeons", {
    spacing = apart * 0.8, radius = 48, slope = { 0, 14 }, altitude = { is_small and 4 or 18, 240 },
    plan = require "dungeon",
  })
end
