-- Creatures that are always on their way somewhere. It follows `highlands`, and a script spawns them.
loam.creature("strays", {
  model = "highlands:sheep", appears = false,
  think = function(creature)
    if creature.goal and math.random() < 0.8 then return end
    creature:go(creature.home + loam.vec(math.random(-15, 15), 0, math.random(-15, 15)))
  end,
})
