-- The parts of what stands in and about houses. A piece for a wall has its origin under the wall's middle, with the
-- outside towards -z. Furniture has its back at z = 0, and its front towards +z.

local parts = require "loam.parts"
local shapes = require "loam.kit.shapes"
local trees = require "loam.trees"

local add, box, drum = shapes.add, shapes.box, shapes.drum
local TIMBER, BOARD, IRON = shapes.TIMBER, shapes.BOARD, shapes.IRON
local STONE, LINEN, STRAW, LEAF, GOLD = "#8f8a82", "#efe8d6", "#d2b25c", "#4f8c38", "#f0c050"

---@type table<string, table[]>
local props = {}

-- On walls and roofs

props.shutters = { box(-0.72, 1.6, -0.19, 0.42, 1.16, 0.05, 0.8), box(0.72, 1.6, -0.19, 0.42, 1.16, 0.05, 0.8) }
props.window_box = {
  box(0, 0.8, -0.32, 1.1, 0.2, 0.26, BOARD), parts.lump({ 0, 0.95, -0.33 }, { 1.2, 0.26, 0.34 }, LEAF, 5),
  parts.lump({ -0.33, 1.04, -0.38 }, 0.26, "#e2483c", 4), parts.lump({ 0.02, 1, -0.42 }, 0.22, "#f4a6c0", 4),
  parts.lump({ 0.34, 1.05, -0.36 }, 0.26, "#e2483c", 4),
}
props.canopy = {
  box(0, 2.72, -0.66, 2.2, 0.1, 1.25, 0.95, { rotate = { -22, 0, 0 } }),
  box(-0.92, 2.22, -0.5, 0.09, 1.05, 0.09, TIMBER, { rotate = { -52, 0, 0 } }),
  box(0.92, 2.22, -0.5, 0.09, 1.05, 0.09, TIMBER, { rotate = { -52, 0, 0 } }),
}
props.step = { box(0, -0.45, -0.45, 1.7, 0.64, 0.7, STONE) }
props.balcony = {
  box(0, -0.06, -0.6, 2, 0.12, 1.1, BOARD), box(0, 0.95, -1.1, 2.1, 0.1, 0.14, TIMBER),
  box(0, 0.45, -1.1, 2, 0.62, 0.05, BOARD), box(-0.95, 0.45, -1.1, 0.1, 1, 0.1, TIMBER),
  box(0.95, 0.45, -1.1, 0.1, 1, 0.1, TIMBER), box(0, -0.45, -0.5, 0.12, 1.2, 0.12, TIMBER, { rotate = { -50, 0, 0 } }),
}
props.dormer = {
  box(0, 0.9, 0.1, 1.2, 1.2, 1.2, LINEN, { shape = "wedge", rotate = { 180, 0, 0 } }),
  box(0, 1.5, 0.3, 0.85, 0.85, 0.8, LINEN, { rotate = { 0, 0, 45 } }),
  box(0, 1.15, 0.7, 0.76, 0.72, 0.06, TIMBER), box(0, 1.15, 0.72, 0.56, 0.52, 0.06, "#232a36"),
  box(-0.4, 1.76, 0, 1.2, 0.1, 1.9, 1, { rotate = { 0, 0, 45 } }),
  box(0.4, 1.76, 0, 1.2, 0.1, 1.9, 1, { rotate = { 0, 0, -45 } }),
  shapes.pane(0, 1.15, 0.76, 0.56, 0.52, { rotate = { 0, 180, 0 } }),
}
props.sails = { box(0, 0, -0.6, 0.4, 0.4, 1.6, TIMBER) }
for arm = 0, 3 do
  local turn = 25 + arm * 90
  local sin, cos = math.sin(math.rad(turn)), math.cos(math.rad(turn))
  add(
    props.sails,
    box(-sin * 2.8, cos * 2.8, -1.25, 0.16, 5.6, 0.16, TIMBER, { rotate = { 0, 0, turn } }),
    box(cos * 0.68 - sin * 3.4, cos * 3.4 + sin * 0.68, -1.2, 1.25, 4.2, 0.05, LINEN, { rotate = { 0, 0, turn } })
  )
end

-- Indoors

props.beam = { box(0, 0, 0, 2, 0.18, 0.18, TIMBER) }
props.railing = { box(0, 0.95, 0, 2, 0.08, 0.1, 0.9) }
for x = -1, 1 do add(props.railing, box(x * 0.95, 0.46, 0, 0.08, 0.92, 0.08, TIMBER)) end
props.hearth = {
  box(-0.6, 0.5, 0.45, 0.3, 1, 0.6, STONE), box(0.6, 0.5, 0.45, 0.3, 1, 0.6, STONE),
  box(0, 1.5, 0.42, 1.6, 1, 0.75, STONE, { taper = 0.65 }), box(0, 0.5, 0.3, 0.9, 1, 0.1, "#201a18"),
  drum(0, 0, 0.55, 0.45, 0.55, "#ff7a26", { shape = "cone", sides = 5, tip = "#ffd060", glow = 1 }),
}
props.bed = {
  box(0, 0.2, 0.45, 1.8, 0.36, 0.86, TIMBER), box(-0.88, 0.45, 0.45, 0.08, 0.9, 0.9, TIMBER),
  box(0.22, 0.42, 0.45, 1.3, 0.2, 0.92, 0.85), box(-0.62, 0.45, 0.45, 0.38, 0.16, 0.7, LINEN),
}
props.table = {
  box(0, 0.76, 0.42, 1.1, 0.07, 0.76, BOARD), box(0, 0.37, 0.42, 0.7, 0.74, 0.12, TIMBER),
  drum(-0.72, 0, 0.5, 0.32, 0.44, BOARD, { sides = 6 }), drum(0.72, 0, 0.5, 0.32, 0.44, BOARD, { sides = 6 }),
  drum(0.2, 0.79, 0.35, 0.16, 0.24, "#b9774f", { sides = 6, taper = 0.6 }),
}
props.dresser = {
  box(0, 0.42, 0.24, 1.3, 0.84, 0.44, 0.75), box(0, 1.3, 0.05, 1.3, 1, 0.06, TIMBER),
  box(0, 1.32, 0.16, 1.3, 0.05, 0.28, BOARD), box(0, 1.8, 0.16, 1.4, 0.06, 0.32, BOARD),
  drum(-0.3, 1.34, 0.18, 0.18, 0.24, LINEN, { sides = 6 }), drum(0.3, 0.84, 0.26, 0.26, 0.16, "#b9774f", { sides = 6 }),
}
props.rug = { box(0, 0.03, 0, 1.9, 0.02, 1.3, 0.7), box(0, 0.035, 0, 1.5, 0.02, 0.9, 1) }
props.chest = {
  box(0, 0.25, 0.3, 0.95, 0.5, 0.56, BOARD), box(0, 0.58, 0.3, 1, 0.16, 0.6, TIMBER, { taper = 0.85 }),
  box(0, 0.44, 0.6, 0.12, 0.18, 0.05, GOLD),
}
props.bench = {
  box(0, 0.44, 0.25, 1.6, 0.08, 0.4, BOARD), box(-0.6, 0, 0.25, 0.1, 0.84, 0.34, TIMBER),
  box(0.6, 0, 0.25, 0.1, 0.84, 0.34, TIMBER),
}
props.barrels = {
  drum(-0.35, 0, 0.36, 0.56, 0.45, BOARD, { taper = 1.18 }),
  drum(-0.35, 0.45, 0.36, 0.66, 0.45, BOARD, { taper = 0.85 }),
  drum(-0.35, 0.41, 0.36, 0.68, 0.08, IRON), box(0.4, 0.28, 0.36, 0.6, 0.56, 0.6, "#a98452", { rotate = { 0, 14, 0 } }),
}
props.altar = {
  box(0, 0.1, 0, 1.5, 0.7, 1.5, STONE), box(0, 0.75, 0, 0.7, 0.6, 0.7, "#b3ab9b", { taper = 1.25 }),
  box(0, 1.4, 0, 0.34, 0.62, 0.34, "#7fe0ff", { shape = "sphere", sides = 4, glow = 0.9 }),
}
props.brazier = {
  drum(0, -0.2, 0, 0.4, 1.1, IRON, { sides = 5, taper = 0.3 }), drum(0, 0.9, 0, 0.3, 0.22, IRON, { taper = 2 }),
  drum(0, 1.1, 0, 0.42, 0.55, "#ff7a26", { shape = "cone", sides = 5, tip = "#ffd060", glow = 1 }),
}

-- Outdoors

props.logs = {}
for log = 0, 4 do
  local look = { shape = "cylinder", sides = 6, rotate = { 90, 0, 0 } }
  local color = log % 3 == 0 and "#b08c5c" or BOARD
  add(props.logs, box(log * 0.2 - 0.4, 0.19 + log % 2 * 0.33, 0.4, 0.4, 0.75, 0.4, color, look))
end
props.street_lamp = {
  box(0, 1.2, 0, 0.15, 3.6, 0.15, TIMBER), box(0, 2.86, -0.3, 0.09, 0.09, 0.8, TIMBER),
  box(0, 2.72, -0.58, 0.36, 0.14, 0.36, IRON, { taper = 0.2 }),
  box(0, 2.5, -0.58, 0.18, 0.3, 0.18, "#ffe6ae", { glow = 1, taper = 1.3 }),
}
props.well = {
  drum(0, -0.5, 0, 2.1, 1.35, STONE, { sides = 10 }), drum(0, 0.84, 0, 1.5, 0.03, "#2c5872", { sides = 10 }),
  box(-0.9, 1.6, 0, 0.14, 1.7, 0.14, TIMBER), box(0.9, 1.6, 0, 0.14, 1.7, 0.14, TIMBER),
  box(0, 1.9, 0, 1.9, 0.12, 0.12, BOARD), box(0, 1.65, 0, 0.03, 0.5, 0.03, LINEN),
  drum(0, 1.2, 0, 0.24, 0.26, BOARD, { sides = 6, taper = 1.25 }),
  box(0, 2.5, -0.45, 2.5, 0.1, 1.25, 1, { rotate = { -38, 0, 0 } }),
  box(0, 2.5, 0.45, 2.5, 0.1, 1.25, 1, { rotate = { 38, 0, 0 } }),
}
props.stall = { box(0, 0.3, -0.45, 2.3, 1.1, 0.7, BOARD) }
for index = 0, 4 do
  local stripe = index % 2 == 0 and 1 or LINEN
  add(props.stall, box(index * 0.54 - 1.08, 2.3, 0, 0.54, 0.05, 2.1, stripe, { rotate = { -14, 0, 0 } }))
end
for corner = 0, 3 do
  local x, back = corner % 2 * 2.4 - 1.2, corner // 2
  local fruit = ({ "#d9482f", "#e8b83a", "#7fb23f", "#d9822f" })[corner + 1]
  add(props.stall, box(x, 0.9 + back * 0.2, back * 1.7 - 0.85, 0.09, 2.4 + back * 0.4, 0.09, TIMBER))
  add(props.stall, parts.lump({ corner * 0.52 - 0.78, 0.9, -0.45 }, { 0.46, 0.28, 0.5 }, fruit, 5))
end
props.cart = {
  box(0, 0.85, 0, 1.2, 0.45, 2, BOARD, { taper = 1.12, rotate = { -8, 0, 0 } }),
  parts.lump({ 0, 1.15, 0.1 }, { 1.25, 0.8, 1.9 }, STRAW, 6),
}
for way = -1, 1, 2 do
  add(
    props.cart,
    box(0.74 * way, 0.52, 0.2, 1.1, 0.1, 1.1, TIMBER, { shape = "cylinder", sides = 10, rotate = { 0, 0, 90 } }),
    parts.limb({ 0.45 * way, 0.6, -0.8 }, { 0.4 * way, 0, -2.4 }, 0.08, { color = TIMBER, sides = 4 })
  )
end
props.haystack = {
  drum(0, -0.6, 0, 2, 1.7, "#bf9d4c", { taper = 1.1, roughen = 0.08 }),
  drum(0, 1.05, 0, 2.4, 1.3, STRAW, { shape = "cone", roughen = 0.08 }), box(0, 2.4, 0, 0.07, 0.7, 0.07, TIMBER),
}
props.gravestone = { box(0, 0.1, 0, 0.55, 1.3, 0.14, STONE, { taper = 0.85, rotate = { 5, 0, 3 } }) }
props.shrub = trees.bush { height = 1.2, leaves = "#4c8a3a" }.parts
props.tree = trees.oak { height = 10, leaves = "#62a03a", seed = 5 }.parts
props.fruit_tree = trees.oak { height = 4.6, leaves = "#74ab3e", seed = 7 }.parts

-- Crops. Each covers 2 by 2 cells, in rows along x.

props.grain, props.greens, props.vines, props.lavender = {}, {}, {}, {}
for row = 0, 3 do
  local z = row - 1.5
  for tuft = 0, 2 do
    local x, rough = tuft * 1.33 - 1.33, { roughen = 0.22, tip = "#ecd172", taper = 1.12 }
    add(props.grain, box(x, 0.36, z, 1.4, 0.85 + (row + tuft) % 3 * 0.06, 0.66, "#a68c38", rough))
    add(props.greens, parts.lump({ x + row % 2 * 0.4 - 0.2, 0.16, z }, { 0.8, 0.5, 0.7 }, "#6fae48", 5))
  end
end
for row = -1, 1, 2 do
  add(props.vines, box(0, 0.6, row, 0.09, 1.9, 0.09, TIMBER))
  for x = -1, 1, 2 do
    add(props.vines, parts.lump({ x, 0.9, row }, { 2.5, 1.15, 0.7 }, "#5a9636", 6))
    add(props.lavender, parts.lump({ x, 0.2, row }, { 2.6, 1, 1.3 }, "#8a72c8", 6))
  end
end

return props
