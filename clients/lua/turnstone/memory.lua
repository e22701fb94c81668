-- What the server forgets at a drop or a restart, and the client must tell it again.

local state = require("turnstone.state")

---@class turnstone.Memory
---@field watched string? The battle that the player watches.
---@field zone string?
---@field left_channels table<string, true>
---@field private accepted { battle: string, prompt: integer, by_unit: table<integer, table> }?
local Memory = {}
Memory.__index = Memory

---@return turnstone.Memory
function Memory.new()
  return setmetatable({ left_channels = {} }, Memory)
end

--- Notes a request that the server has accepted, here and in the state.
---@param request table
---@param known turnstone.State
function Memory:note(request, known)
  if request.type == "zone_enter" or request.type == "zone_leave" then
    self.zone = request.type == "zone_enter" and request.zone or nil
  elseif request.type == "chat_listen" then
    self.left_channels[request.channel] = not request.on or nil
  elseif request.type == "battle_watch" then
    self.watched = request.battle
  elseif request.type == "battle_unwatch" then
    self.watched = nil
    if known.battle and known.battle.spectator then
      known.battle = nil
    end
  elseif request.type == "battle_action_send" then
    if not state.same_prompt(self.accepted, request) then
      self.accepted = { battle = request.battle, prompt = request.prompt, by_unit = {} }
    end
    for _, action in ipairs(request.actions) do
      self.accepted.by_unit[action.unit] = action
    end
    if state.same_prompt(known.prompt, request) then
      state.mark_chosen(known.prompt, request.actions)
    end
  end
end

--- The commands that the server had accepted for this prompt, and now asks for again.
---@param prompt table
---@return table[]
function Memory:lost_commands(prompt)
  local actions = {}
  for _, asked in ipairs(state.same_prompt(self.accepted, prompt) and prompt.units or {}) do
    if not asked.chosen then
      actions[#actions + 1] = self.accepted.by_unit[asked.unit]
    end
  end
  return actions
end

return Memory
