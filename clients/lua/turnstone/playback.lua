-- Shows a battle at the pace of its animations, so that the displayed state trails the received
-- one.

local Emitter = require("turnstone.emitter")
local state = require("turnstone.state")

---@class turnstone.PlaybackOptions
---@field duration (fun(event: table): number)? How many milliseconds an event takes at normal
--- speed. By default 400 for an action, 300 for damage and healing, else 0.
---@field max_backlog integer? How many results may wait; older ones are skipped. 8.

--- Its events are `start`, with the battle to draw afresh; `event`, with `{event, duration_ms,
--- skipped}`; `idle`, once all that was received has been shown; and `end`, with the last message.
---@class turnstone.Playback: turnstone.Emitter
---@field state table? The battle as far as it has been shown.
---@field speed number From 0.5 to 2; other values count as the nearest of those.
---@field busy boolean Whether something is being shown, or waits to be.
---@field backlog integer How many results have not been shown to their end.
---@field private duration fun(event: table): number
---@field private max_backlog integer
---@field private queue table[]
---@field private shown integer How many events of the first result.
---@field private wait_ms number
local Playback = setmetatable({}, Emitter)
Playback.__index = Playback

local SPEED_MIN = 0.5
local SPEED_MAX = 2
local BACKLOG_MAX = 8
local DURATIONS_MS = { action = 400, damage = 300, heal = 300 }

---@param event table
---@return number
local function default_duration(event)
  return DURATIONS_MS[event.kind] or 0
end

---@param speed number
---@return number
local function bounded(speed)
  return math.min(SPEED_MAX, math.max(SPEED_MIN, speed))
end

---@param options turnstone.PlaybackOptions?
---@return turnstone.Playback
function Playback.new(options)
  return setmetatable({
    duration = options and options.duration or default_duration,
    max_backlog = options and options.max_backlog or BACKLOG_MAX,
    speed = 1,
    busy = false,
    backlog = 0,
    queue = {},
    shown = 0,
    wait_ms = 0,
  }, Playback)
end

--- Takes any message from the server, and ignores those that are not for showing. A start first
--- skips through all that waits, so that the last battle's `end` is never lost.
---@param message table
function Playback:push(message)
  if message.type == "battle_start_sync" then
    self:catch_up()
    self.state, self.busy = state.battle_of(message), false
    self:emit("start", self.state)
  elseif message.type == "battle_end_sync" or message.type == "battle_watch_end" then
    table.insert(self.queue, message)
    self.busy = true
  elseif message.type == "battle_turn_result" and message.battle == (self.state or {}).battle then
    table.insert(self.queue, message)
    self.busy, self.backlog = true, self.backlog + 1
    while self.backlog > self.max_backlog do
      self:show_next(true)
    end
  end
end

--- Lets time pass. Call it every frame.
---@param elapsed_ms number
function Playback:update(elapsed_ms)
  if self.wait_ms > 0 then
    self.wait_ms = self.wait_ms - elapsed_ms * bounded(self.speed)
  end
  while self.wait_ms <= 0 and self.queue[1] do
    self:show_next(false)
  end

  if self.wait_ms <= 0 and self.busy then
    self.wait_ms, self.busy = 0, false
    self:emit("idle")
  end
end

--- Catches up with all that was received, at once.
function Playback:skip()
  self:catch_up()
  self:update(0)
end

---@private
function Playback:catch_up()
  while self.queue[1] do
    self:show_next(true)
  end
  self.wait_ms = 0
end

---@private
---@param skipped boolean
function Playback:show_next(skipped)
  local message = self.queue[1]
  if message.type ~= "battle_turn_result" then
    table.remove(self.queue, 1)
    self:emit("end", message)
    return
  end

  self.shown = self.shown + 1
  local event = message.events[self.shown]
  if self.shown >= #message.events then
    table.remove(self.queue, 1)
    self.shown, self.backlog, self.state.step = 0, self.backlog - 1, message.step
  end

  if event then
    local duration_ms = skipped and 0 or self.duration(event)
    state.apply_event(self.state, event)
    self.wait_ms = self.wait_ms + duration_ms
    duration_ms = duration_ms / bounded(self.speed)
    self:emit("event", { event = event, duration_ms = duration_ms, skipped = skipped })
  end
end

return Playback
