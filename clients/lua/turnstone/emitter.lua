-- Named events, each with one value.

---@class turnstone.Emitter
---@field private listeners table<string, fun(value: any)[]>?
local Emitter = {}
Emitter.__index = Emitter

-- Lists of listeners are replaced, never changed, so that a listener may add and remove others.
---@param listeners fun(value: any)[]?
---@param unwanted fun(value: any)
---@return fun(value: any)[]
local function without(listeners, unwanted)
  local kept = {}
  for _, listener in ipairs(listeners or {}) do
    if listener ~= unwanted then
      kept[#kept + 1] = listener
    end
  end
  return kept
end

--- Calls the listener at each such event.
---@param name string
---@param listener fun(value: any)
---@return fun() stop Removes the listener.
function Emitter:on(name, listener)
  self.listeners = self.listeners or {}
  self.listeners[name] = without(self.listeners[name], listener)
  table.insert(self.listeners[name], listener)

  return function()
    self.listeners[name] = without(self.listeners[name], listener)
  end
end

---@protected
---@param name string
---@param value any
function Emitter:emit(name, value)
  for _, listener in ipairs(self.listeners and self.listeners[name] or {}) do
    listener(value)
  end
end

return Emitter
