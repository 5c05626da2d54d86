-- The options of the library's recipes.

local options = {}

---The defaults, with what was given in their place. An option that has no default is a mistake.
---@generic T: table
---@param given T?
---@param defaults T
---@return T
function options.fill(given, defaults)
  if given ~= nil and type(given) ~= "table" then
    error(("expected a table of options, not a %s"):format(type(given)), 3)
  end
  local filled, known = {}, {}
  for key, value in pairs(defaults) do
    filled[key], known[#known + 1] = value, key
  end
  table.sort(known)
  for key, value in pairs(given or {}) do
    if defaults[key] == nil then
      error(("unknown option `%s`; this recipe takes %s"):format(tostring(key), table.concat(known, ", ")), 3)
    end
    filled[key] = value
  end
  return filled
end

return options
