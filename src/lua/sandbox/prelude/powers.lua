-- What `a ^ b` does, once it has been rewritten as `base(a) ^ b`. See powers.rs.

local engine = ...

local power, setmetatable, tonumber = engine.power, engine.real_setmetatable, tonumber
local error, getmetatable, type = error, getmetatable, type

local Base = {}

---Whether a value is one that could bring a `__pow` of its own.
---@param value any
---@return boolean
local function is_object(value)
  return type(value) == "userdata" or type(value) == "table" and getmetatable(value) ~= nil
end

function Base.__pow(wrapped, exponent)
  local base = wrapped[1]
  local x, y = tonumber(base), tonumber(exponent)
  if x and y then return power(x, y) end
  if is_object(base) or is_object(exponent) then return base ^ exponent end
  local kind, role = type(base), "base"
  if x then kind, role = type(exponent), "exponent" end
  error("attempt to perform arithmetic on a " .. kind .. " value (the " .. role .. " of `^`)", 2)
end

function engine.base(value) return setmetatable({ value }, Base) end
