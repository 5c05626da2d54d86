-- Who lives in the structures of `places.lua`.

local animals = require "loam.animals"
local habits = require "loam.habits"

local people = {}
for seed = 1, 8 do people[seed] = loam.model("villager" .. seed, animals.villager { seed = seed }) end

-- Someone lives behind most doors: the mark `room` is on the floor inside. They stroll by day, and walk home at dusk.
loam.creature("villagers", {
  model = people, structure = { "villages", "farms", "inns" }, mark = "room", where = 0.85, size = { 0.92, 1.02 },
  speed = 1.3, think = habits.villager {},
})

loam.creature("farm_sheep", {
  model = "sheep", structure = "farms", group = { 4, 7 }, size = { 0.8, 1.05 },
  speed = 0.7, run = 3.5, flee = 2.5, roam = 25,
})
