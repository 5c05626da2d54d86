-- Catching errors, in such a way that a mod can swallow neither a limit's error nor a panic.
-- luacheck: globals coroutine pcall setmetatable xpcall

local engine = ...

local expect, real_setmetatable, real_pcall, real_xpcall = engine.expect, setmetatable, pcall, xpcall
local create, resume, wrap, close = coroutine.create, coroutine.resume, coroutine.wrap, coroutine.close

---mlua raises its errors and Rust's panics as userdata alike. Only a panic is raised again when it is handed to Rust.
---@param failure any
---@return boolean
local function is_panic(failure)
  local ok, raised = real_pcall(engine.ignore, failure)
  return not ok and type(raised) == "userdata"
end

---A message handler must not fail. Ours do when they are given a panic, or when the stack or the memory runs out.
---@param handler fun(failure: any): any
---@return fun(failure: any): any
local function shielded(handler)
  return function(failure)
    local ok, result = real_pcall(handler, failure)
    if ok then return result end
    return is_panic(result) and engine.panicked() or failure
  end
end
local locate = shielded(engine.locate)

---@param ok boolean
---@return boolean, any ...
local function settle(ok, ...)
  if ok then return true, ... end
  return false, engine.caught((...))
end

---@param ok boolean
---@return any ...
local function rethrow(ok, ...)
  if ok then return ... end
  error((...), 0)
end

function pcall(body, ...)
  return settle(real_xpcall(body, locate, ...))
end

-- A handler that the time limit's own error calls runs with no hook, so the mod's is skipped then.
function xpcall(body, handler, ...)
  expect(handler, "function", 2, "xpcall")
  return settle(real_xpcall(body, function(failure)
    if engine.is_stopped() then return failure end
    return handler(engine.caught(locate(failure)))
  end, ...))
end

---A coroutine that dies in the hook would run its `__close` handlers with no hook. This one unwinds before it dies.
---@param body function
---@return function
local function guarded(body)
  return function(...) return rethrow(real_xpcall(body, locate, ...)) end
end

function coroutine.create(body)
  expect(body, "function", 1, "create")
  return create(guarded(body))
end

function coroutine.wrap(body)
  expect(body, "function", 1, "wrap")
  return wrap(guarded(body))
end

function coroutine.resume(...) return settle(resume(...)) end
function coroutine.close(thread) return settle(close(thread)) end

function setmetatable(value, metatable)
  if type(metatable) == "table" and rawget(metatable, "__gc") ~= nil then
    error("`__gc` is not available to mods, because no time limit reaches it", 2)
  end
  return real_setmetatable(value, metatable)
end

engine.real_setmetatable, engine.real_xpcall, engine.handler = real_setmetatable, real_xpcall, shielded(engine.explain)
