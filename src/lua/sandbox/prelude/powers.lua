-- What `a ^ b` does, once it has been rewritten as `base(a) ^ b`. See powers.rs.

local engine = ...

local power, setmetatable, tonumber = engine.power, engine.real_setmetatable, tonumber

local Base = {}

function Base.__pow(wrapped, exponent)
  local base = wrapped[1]
  local x, y = tonumber(base), tonumber(exponent)
  if x and y then return power(x, y) end
  -- A field, another value with a `__pow`, or a mistake.
  return base ^ exponent
end

function engine.base(value) return setmetatable({ value }, Base) end
