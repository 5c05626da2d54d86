-- One kind of noise, in two and three dimensions and as each fractal.
local outputs = { distance = "distance", edge = "edge", cell = "value" }
local kind = loam.setting("kind", {
  default = "simplex",
  choices = { "simplex", "perlin", "value", "distance", "edge", "cell" },
})

for _, fractal in ipairs { "fbm", "ridged", "billow" } do
  local spec = { scale = 9, octaves = 3, fractal = fractal, kind = outputs[kind] and "cellular" or kind }
  spec.output = outputs[kind]
  loam.layer(fractal .. "_height", { height = loam.noise2(fractal, spec) * 2 })
  loam.layer(fractal .. "_volume", { density = loam.noise3(fractal, spec) * 2 })
end
