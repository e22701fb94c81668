-- The reducer: what a client knows, kept up from the server's messages.

---@class turnstone.State
---@field player table? Who is logged in.
---@field party table?
---@field queue string? The matchmaking queue that the player waits in.
---@field battle table? The one being fought or watched, as last received.
---@field prompt table? The open `battle_prompt`.
---@field deadline number When it closes, by the client's `now_ms`.
---@field ready string[] The players who have answered it.
---@field result table? The last `battle_end_sync`.

-- LuaJIT from before April 2022, as in Debian 12 and its LÖVE, now and then miscompiles a loop over
-- `pairs` and crashes. This module has the SDK's busy ones, so it is left to the interpreter.
local jit = rawget(_G, "jit")
if jit then
  jit.off(true, true)
end

local state = {}

---@return turnstone.State
function state.empty()
  return { deadline = 0, ready = {} }
end

--- A deep copy, so that changing a state never changes the messages that it came from.
---@generic T
---@param value T
---@return T
function state.copy(value)
  if type(value) ~= "table" then
    return value
  end

  local copy = {}
  for key, member in pairs(value) do
    copy[key] = state.copy(member)
  end
  return copy
end

---@param into table
---@param patch table?
local function merge(into, patch)
  for key, value in pairs(patch or {}) do
    if key == "values" then
      into.values = into.values or {}
      for name, number in pairs(value) do
        into.values[name] = number
      end
    else
      into[key] = state.copy(value)
    end
  end
end

--- Where the entry with this id is in a sorted list, or would go; and the entry, if it is there.
---@param list table[]
---@param id integer
---@return integer, table?
local function find(list, id)
  local at = 1
  while list[at] and list[at].id < id do
    at = at + 1
  end
  return at, list[at] and list[at].id == id and list[at] or nil
end

--- Changes a battle's state by one event, of any kind, known or not.
---@param battle table
---@param event table
function state.apply_event(battle, event)
  local unit = event.hp and event.target and select(2, find(battle.units, event.target))
  if unit then
    unit.hp = event.hp
  end
  if not event.list then
    merge(battle, event.set)
    return
  end

  battle[event.list] = battle[event.list] or {}
  local list = battle[event.list]
  local at, entry = find(list, event.id)
  if not entry then
    table.insert(list, at, { id = event.id })
  end

  if event.remove then
    table.remove(list, at)
  else
    merge(list[at], event.set)
  end
end

--- The battle that a `battle_start_sync` describes, as a state of its own.
---@param message table
---@return table
function state.battle_of(message)
  local battle = state.copy(message)
  battle.type = nil
  return battle
end

--- Whether two messages are about the same prompt.
---@param one table?
---@param other table
---@return boolean
function state.same_prompt(one, other)
  return one ~= nil and one.battle == other.battle and one.prompt == other.prompt
end

--- Shows these commands as `chosen` in the prompt.
---@param prompt table
---@param actions table[]
function state.mark_chosen(prompt, actions)
  for _, action in ipairs(actions) do
    for _, asked in ipairs(prompt.units) do
      if asked.unit == action.unit then
        asked.chosen = state.copy(action)
        asked.chosen.unit = nil
      end
    end
  end
end

--- Takes the reply to a ping. One that has waited in the socket overstates the time that is left.
---@param known turnstone.State
---@param reply table
---@param now_ms number
---@param latest_ms number The deadline is not put off past this.
function state.correct_deadline(known, reply, now_ms, latest_ms)
  if reply.time_left_ms and state.same_prompt(known.prompt, reply) then
    known.deadline = math.min(latest_ms, now_ms + reply.time_left_ms)
  end
end

---@type table<string, fun(known: turnstone.State, message: table, now_ms: number)>
local reducers = {}

function reducers.ok(known, reply, now_ms)
  state.correct_deadline(known, reply, now_ms, known.deadline)
end

function reducers.party_sync(known, message)
  known.party = message.party
end

function reducers.party_disband(known)
  known.party = nil
end

function reducers.match_sync(known, message)
  known.queue = message.state == "queued" and message.queue or nil
end

function reducers.battle_start_sync(known, message)
  known.battle, known.prompt, known.ready, known.result = state.battle_of(message), nil, {}, nil
end

function reducers.battle_prompt(known, message, now_ms)
  known.prompt, known.deadline, known.ready = message, now_ms + message.time_left_ms, {}
end

function reducers.battle_ready(known, message)
  if state.same_prompt(known.prompt, message) then
    known.ready = message.players
  end
end

function reducers.battle_presence(known, message)
  if known.battle and known.battle.battle == message.battle then
    for _, fighter in ipairs(known.battle.players) do
      if fighter.id == message.player then
        fighter.presence = message.presence
      end
    end
  end
end

function reducers.battle_turn_result(known, message)
  if known.battle and known.battle.battle == message.battle then
    for _, event in ipairs(message.events) do
      state.apply_event(known.battle, event)
    end
    known.battle.step, known.prompt, known.ready = message.step, nil, {}
  end
end

function reducers.battle_watch_end(known, message)
  if known.battle and known.battle.battle == message.battle then
    known.battle, known.prompt, known.ready = nil, nil, {}
  end
end

function reducers.battle_end_sync(known, message, now_ms)
  reducers.battle_watch_end(known, message, now_ms)
  known.result = message
end

--- Changes a state by one message from the server.
---@param known turnstone.State
---@param message table
---@param now_ms number
function state.reduce(known, message, now_ms)
  local reducer = reducers[message.type]
  if reducer then
    reducer(known, message, now_ms)
  end
end

return state
