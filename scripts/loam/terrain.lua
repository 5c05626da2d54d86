-- Recipes for land. Each returns a field. Those that take a name make their noises from it, so another name gives
-- another pattern.

local options = require "loam.options"

local terrain = {}

---A soft mask of patches, for `where` and `by`.
---@param name string
---@param given { scale: number?, cover: number?, soft: number? }? `cover` is about the share that is over 0.5.
---@return loam.Field
function terrain.patches(name, given)
  local o = options.fill(given, { scale = 100, cover = 0.5, soft = 0.3 })
  return loam.noise2(name, { scale = o.scale, octaves = 2 }):above((0.5 - o.cover) * 1.1, o.soft)
end

---The metres from a place, seen from above: for shaping the land round a landmark.
---@param x number
---@param z number
---@return loam.Field
function terrain.distance_to(x, z)
  local dx, dz = loam.x - x, loam.z - z
  return (dx * dx + dz * dz):sqrt()
end

---How far inland a place lies: 0 on the coast, about 1 in the heart of the land, and about -1 far out at sea.
---@param name string
---@param given { scale: number?, land: number? }? `land` is about the share that is dry.
---@return loam.Field
function terrain.continents(name, given)
  local o = options.fill(given, { scale = 5000, land = 0.6 })
  return loam.noise2(name, { scale = o.scale, octaves = 5 }) * 1.5 + (o.land - 0.5) * 1.4
end

---Mountain chains with sharp crests, from 0 in the valleys to about `height`.
---@param name string
---@param given { scale: number?, height: number? }?
---@return loam.Field
function terrain.ridges(name, given)
  local o = options.fill(given, { scale = 1100, height = 400 })
  local function crests(suffix, scale, octaves)
    local noise = loam.noise2(name .. suffix, { scale = scale, octaves = octaves, kind = "perlin", fractal = "ridged" })
    return noise:remap(-1, 1, 0, 1)
  end
  local chains = crests("", o.scale, 2)
  -- Crags grow with the height, so that the foothills stay smooth.
  return chains * chains * (0.6 + 0.45 * crests("_crags", o.scale / 3.3, 4)) * o.height
end

---Flat-topped hills with stepped cliffs and skirts of scree, from 0 on the plain to `height`.
---@param name string
---@param given { scale: number?, height: number?, cover: number? }? `cover` is about the share that they stand on.
---@return loam.Field
function terrain.mesas(name, given)
  local o = options.fill(given, { scale = 600, height = 70, cover = 0.25 })
  local inside = loam.noise2(name, { scale = o.scale, octaves = 5, gain = 0.45 }) - (0.5 - o.cover) * 1.1
  return o.height * inside:curve {
    { -0.2, 0 }, { -0.08, 0.1 }, { 0, 0.3 }, { 0.015, 0.62 }, { 0.06, 0.68 }, { 0.075, 0.97 }, { 0.2, 1 },
  }
end

---Winding crests of sand, gentle on one side and steep on the other, from 0 to `height`.
---@param name string
---@param given { scale: number?, height: number? }? `scale` is about the metres from crest to crest.
---@return loam.Field
function terrain.dunes(name, given)
  local o = options.fill(given, { scale = 60, height = 6 })
  local phase = loam.noise2(name, { scale = o.scale * 24, octaves = 4, gain = 0.35 }) * 12 % 1
  local swell = loam.noise2(name .. "_swell", { scale = o.scale * 2 }):remap(-1, 1, 0.2, 1)
  return phase:curve { { 0, 0 }, { 0.2, 0.12 }, { 0.72, 1 }, { 0.9, 0.2 }, { 1, 0 } } * swell * o.height
end

---Winding passages that branch, for a layer's `carve`: about the metres inside their walls.
---@param name string
---@param given { scale: number?, radius: number? }? `scale` is about the metres between passages.
---@return loam.Field
function terrain.tunnels(name, given)
  local o = options.fill(given, { scale = 140, radius = 4 })
  -- A passage runs where two noises are both near 0. Squashing one makes most of them level enough to walk.
  local across = loam.noise3(name, { scale = o.scale })
  local above = loam.noise3(name .. "_level", { scale = o.scale }):warp { y = loam.altitude * 1.5 } / 2
  return o.radius - (across * across + above * above):sqrt() * o.scale / 2.5
end

---A mask that rises and falls with altitude in gently folded beds, for the `by` of layered rock.
---@param name string
---@param given { thickness: number? }? The metres from one end of the palette to the other.
---@return loam.Field
function terrain.strata(name, given)
  local o = options.fill(given, { thickness = 30 })
  local beds = loam.altitude / o.thickness + loam.noise2(name, { scale = o.thickness * 8, octaves = 2 }) * 0.12
  return (beds % 2 - 1):abs()
end

return terrain
