-- A player's session, which outlives any one connection.

local Emitter = require("turnstone.emitter")
local Link = require("turnstone.link")
local Memory = require("turnstone.memory")
local calendar = require("turnstone.calendar")
local state = require("turnstone.state")

--- Beside the server's codes there are two of the SDK's own: `disconnected` and `timeout`. After
--- those, a request that had been sent may or may not have taken effect.
---@class turnstone.Error
---@field code string
---@field message string
---@field field string? With `bad_request`, the field at fault.
---@field reason string? A stable word that narrows the code, such as `price` or `muted`.
---@field player string? The id of the player whom it is about.
---@field lacking table? With the reason `price`, how much more that player needs.
---@field needs table? With the reason `condition` or `variable`, what that player falls short of.
---@field retry_after_ms integer? How long until a limit, a mute or a ban allows the request.

---@alias turnstone.Callback fun(reply: table?, failure: turnstone.Error?)

---@class turnstone.Pending
---@field message table
---@field callback turnstone.Callback?
---@field sent boolean On the present connection.
---@field expires_ms number

--- Its events are each push under its type; `message` for every push, known or not; `status`, with
--- `{status, reason}`; and `error`, for a failed request that has no callback.
---@class turnstone.Client: turnstone.Emitter
---@field status "closed"|"connecting"|"online"|"reconnecting"
---@field state turnstone.State What the server has said so far. The client changes it in place.
---@field token string? Store this, and log in with it to return to the account.
---@field now_ms number The sum of the times given to `update`.
---@field private missed_ms fun(elapsed_ms: number): number
---@field private link turnstone.Link
---@field private timeout_ms number
---@field private credentials table?
---@field private transfer_key string? Lets only this client repeat a transfer whose reply was lost.
---@field private first_login { callback: turnstone.Callback? }?
---@field private detour_ends_ms number? Set while a cluster moves the player or asks a login to
--- wait: until when the game is not told.
---@field private party_in_doubt boolean? After a move, until the new node could have spoken of it.
---@field private login_id integer? Of the login that awaits its reply.
---@field private rewatch_id integer? Of the request that returns to the watched battle.
---@field private last_id integer
---@field private key_prefix string From the latest login. With a request's id, it makes a new key.
---@field private pending turnstone.Pending[] Oldest first.
---@field private memory turnstone.Memory
---@field private fresh_ticket fun(give: fun(ticket: string?))?
---@field private ticket string? A fresh one, which the next login sends in place of the token.
---@field private expiry table? The refusal of the token, while the game is asked for a ticket.
---@field private ticket_due_ms number? When that answer is given up.
---@field private login_used_token boolean?
local Client = setmetatable({}, Emitter)
Client.__index = Client

local PROTOCOL = 1
local REQUEST_TIMEOUT_MS = 30000
local FINAL_GOODBYES = { replaced = true, kicked = true, logout = true }
local PASSING_REFUSALS = { unavailable = true, rate_limited = true }
local TOO_LATE = { stale_prompt = true, not_in_battle = true }

---@param cause string
---@return turnstone.Error
local function disconnected(cause)
  return { code = "disconnected", message = "Disconnected: " .. cause .. "." }
end

---@param request table
---@return boolean
local function is_command(request)
  return request.type == "battle_action_send"
end

---@param request table
---@return boolean
local function is_keyed(request)
  return request.type == "exchange_make"
end

--- A reason says that the account has moved or been deleted, which a ticket must not undo.
---@param refusal table
---@return boolean
local function may_have_expired(refusal)
  return refusal.code == "bad_credentials" and refusal.reason == nil
end

---@param options turnstone.Options
---@return turnstone.Client
function Client.new(options)
  assert(
    options and options.address and options.sockets and options.json,
    "a client needs an address, sockets and json"
  )

  local self = setmetatable({
    status = "closed",
    state = state.empty(),
    now_ms = 0,
    missed_ms = calendar.watch(options.calendar or (os and os.time)),
    timeout_ms = options.request_timeout_ms or REQUEST_TIMEOUT_MS,
    last_id = Link.HEARTBEAT_ID,
    pending = {},
    memory = Memory.new(),
    fresh_ticket = options.fresh_ticket,
  }, Client)

  self.link = Link.new(options, {
    open = function()
      self:send_login()
    end,
    message = function(message)
      self:receive(message)
    end,
    caught_up = function(reply)
      state.correct_deadline(self.state, reply, self.now_ms, math.huge)
    end,
    lost = function(cause)
      self:lose(cause)
    end,
  })
  return self
end

--- Connects and logs in, or fails. Once it has succeeded, the client reconnects by itself.
---@param credentials
---| { name: string, portrait: string? }
---| { token: string }
---| { ticket: string }
---| { transfer_code: string, transfer_key: string? }
---@param callback turnstone.Callback?
function Client:login(credentials, callback)
  if self.status ~= "closed" then
    self:answer(callback, nil, { code = "forbidden", message = "Close the client first." })
    return
  end

  self.credentials, self.token = credentials, credentials.token
  self.first_login = { callback = callback }
  self.link:dial()
  self:set_status("connecting")
end

--- Sends a request, at once or as soon as the client is online.
---@param request_type string
---@param fields table?
---@param callback turnstone.Callback?
function Client:request(request_type, fields, callback)
  if self.status == "closed" then
    self:answer(callback, nil, disconnected("the client is not logged in"))
    return
  end

  local message = self:compose(request_type, fields)
  local expires_ms = is_command(message) and math.huge or self.now_ms + self.timeout_ms
  table.insert(self.pending, { message = message, callback = callback, expires_ms = expires_ms })
  self:flush()
end

--- Answers the open prompt. The commands are sent again if a drop or a restart loses them.
---@param actions table[] Each is `{unit, skill}` and its aim, such as `target`.
---@param callback fun(accepted: boolean, failure: turnstone.Error?)? Not accepted, but with no
--- failure, if the prompt had closed.
function Client:act(actions, callback)
  local function finish(reply, failure)
    if failure and not TOO_LATE[failure.code] then
      self:answer(callback, false, failure)
    else
      self:answer(callback, reply ~= nil)
    end
  end

  local open = self.state.prompt
  if open then
    local fields = { battle = open.battle, prompt = open.prompt, actions = actions }
    self:request("battle_action_send", fields, finish)
  else
    finish()
  end
end

--- Reads and writes the socket, and calls listeners and callbacks. Call it every frame.
---@param elapsed_ms number
function Client:update(elapsed_ms)
  self.now_ms = self.now_ms + elapsed_ms
  local missed_ms = self.missed_ms(elapsed_ms)
  if self.state.prompt then
    self.state.deadline = self.state.deadline - missed_ms
  end
  local pause_ms = elapsed_ms + missed_ms
  self.link:update(elapsed_ms, pause_ms > Link.AWAY_MS and self.now_ms - pause_ms or nil)

  local expired = self:take(function(pending)
    return pending.expires_ms <= self.now_ms
  end)
  for _, pending in ipairs(expired) do
    local message = "No reply to " .. pending.message.type .. "."
    self:answer(pending.callback, nil, { code = "timeout", message = message })
  end
  if self.expiry and self.ticket_due_ms <= self.now_ms then
    self:use_ticket(self.expiry, nil)
  end
end

--- For when the game comes to the front, or the network changes. Cuts short the wait before the
--- next attempt; or, if the client seems to be online, finds out quickly whether it is, and how
--- long the open prompt really has left.
function Client:reconnect()
  if self.status == "reconnecting" and not self.expiry then
    self.link:dial()
  elseif self.status == "online" and not self.detour_ends_ms then
    self.link:probe()
  end
end

--- Disconnects. The token stays valid, unlike after the request `logout`.
function Client:close()
  self:finish("closed", disconnected("the client was closed"))
end

---@private
---@param callback function?
---@param reply any
---@param failure turnstone.Error?
function Client:answer(callback, reply, failure)
  if callback then
    callback(reply, failure)
  elseif failure then
    self:emit("error", failure)
  end
end

---@private
---@param status string
---@param reason string?
function Client:set_status(status, reason)
  self.status = status
  self:emit("status", { status = status, reason = reason })
end

---@private
---@param request_type string
---@param fields table?
---@return table
function Client:compose(request_type, fields)
  local message = state.copy(fields or {})
  self.last_id = self.last_id + 1
  message.type, message.id = request_type, self.last_id
  return message
end

--- Removes and returns the pending requests that pass the test.
---@private
---@param test fun(pending: turnstone.Pending): boolean
---@return turnstone.Pending[]
function Client:take(test)
  local taken, kept = {}, {}
  for _, pending in ipairs(self.pending) do
    table.insert(test(pending) and taken or kept, pending)
  end
  self.pending = kept
  return taken
end

---@private
function Client:flush()
  for _, pending in ipairs(self.pending) do
    if self.status == "online" and not self.detour_ends_ms and not pending.sent then
      pending.sent = true
      if is_keyed(pending.message) and not pending.message.key then
        pending.message.key = string.format("%s-%d", self.key_prefix, pending.message.id)
      end
      self.link:send(pending.message)
    end
  end
end

---@private
function Client:send_login()
  local usual = self.token and { token = self.token } or self.credentials
  local login = self:compose("login", self.ticket and { ticket = self.ticket } or usual)
  if login.transfer_code and not login.transfer_key then
    -- A game may never have seeded `math.random`.
    self.transfer_key = self.transfer_key
      or table.concat({ math.random(), os.time(), os.clock(), tostring(self) }, " ")
    login.transfer_key = self.transfer_key
  end
  self.login_used_token, self.ticket = login.token ~= nil, nil
  login.protocol, login.encoding = PROTOCOL, self.link:encoding()
  self.login_id = login.id
  self.link:send(login)
end

---@private
---@param message table
function Client:receive(message)
  if self.party_in_doubt and message.type ~= "party_sync" and message.type ~= "goodbye" then
    self.state.party = nil
  end
  self.party_in_doubt = false

  local result = self.state.result
  if message.type == "battle_end_sync" and result and result.battle == message.battle then
    return -- Repeated by the login that follows a move.
  end

  local asked_ms = message.type == "battle_prompt" and self.link.away_since_ms
  state.reduce(self.state, message, asked_ms or self.now_ms)
  if message.type == "ok" or message.type == "error" then
    self:receive_reply(message)
    return
  end

  if message.type == "battle_prompt" then
    self:repeat_commands(message)
  elseif message.type == "battle_watch_end" and message.battle == self.memory.watched then
    self.memory.watched = nil
  elseif message.type == "goodbye" then
    self:leave(message)
  end

  self:emit("message", message)
  self:emit(message.type, message)
end

---@private
---@param reply table
function Client:receive_reply(reply)
  -- A request that the server could not read is refused without an id, but in its turn.
  local oldest = self.pending[1]
  local id = reply.id or self.login_id or (oldest and oldest.sent and oldest.message.id)
  if not id then
    return
  end

  local watched = self.memory.watched
  if id == self.login_id then
    self:finish_login(reply)
  elseif id == self.rewatch_id and reply.type == "error" and watched then
    self:receive({ type = "battle_watch_end", battle = watched, reason = "unavailable" })
  else
    self:settle(id, reply)
  end
end

--- Starts a detour, or goes on with one.
---@private
---@return boolean in_time
function Client:take_detour()
  self.detour_ends_ms = self.detour_ends_ms or self.now_ms + self.timeout_ms
  return self.now_ms < self.detour_ends_ms
end

---@private
---@param refusal table
function Client:refuse_login(refusal)
  if refusal.code == "unavailable" and self:take_detour() then
    self.link:retry()
  elseif not self.first_login and PASSING_REFUSALS[refusal.code] then
    self:lose(refusal.code)
  elseif may_have_expired(refusal) and self.login_used_token and self.fresh_ticket then
    self:ask_for_ticket(refusal)
  else
    self:finish(refusal.code, refusal)
  end
end

---@private
---@param refusal table
function Client:ask_for_ticket(refusal)
  self.expiry, self.ticket_due_ms = refusal, self.now_ms + self.timeout_ms
  if self.status == "online" then
    self:lose(refusal.code)
  end
  if self.expiry ~= refusal then
    return -- A listener has closed the client.
  end

  self.link:close()
  self.fresh_ticket(function(ticket)
    if self.expiry == refusal then
      self:use_ticket(refusal, ticket)
    end
  end)
end

---@private
---@param refusal table
---@param ticket string?
function Client:use_ticket(refusal, ticket)
  self.expiry, self.ticket = nil, ticket
  if ticket then
    self.link:dial()
  elseif self.first_login then
    self:finish(refusal.code, refusal)
  else
    self.link:retry()
  end
end

---@private
---@param reply table
function Client:finish_login(reply)
  self.login_id = nil
  if reply.type == "error" then
    self:refuse_login(reply)
    return
  end

  local known, first_login, moved = self.state, self.first_login, self.status == "online"
  local lost_queue = self.status == "reconnecting" and type(reply.queue) ~= "string" and known.queue
  if not moved then
    known.party, known.queue, known.battle = nil, nil, nil
    known.prompt, known.deadline, known.ready, known.result = nil, 0, {}, nil
  end
  known.player, self.party_in_doubt, self.detour_ends_ms = reply.player, moved, nil
  self.token, self.first_login, self.status = reply.token or self.token, nil, "online"
  self.key_prefix = reply.key_prefix or ""
  self.link:succeed()

  for channel in pairs(self.memory.left_channels) do
    self.link:send(self:compose("chat_listen", { channel = channel, on = false }))
  end
  if self.memory.zone then
    self.link:send(self:compose("zone_enter", { zone = self.memory.zone }))
  end
  if self.memory.watched then
    self.link:send(self:compose("battle_watch", { battle = self.memory.watched }))
    self.rewatch_id = self.last_id
  end
  self:flush()

  if not moved then
    self:set_status("online")
  end
  self:answer(first_login and first_login.callback, reply)
  if lost_queue then
    self:receive({ type = "match_sync", queue = lost_queue, state = "left", reason = "offline" })
  end
end

---@private
---@param id integer
---@param reply table
function Client:settle(id, reply)
  local pending = self:take(function(each)
    return each.message.id == id
  end)[1]

  if pending and reply.type == "error" then
    self:answer(pending.callback, nil, reply)
  elseif pending then
    self.memory:note(pending.message, self.state)
    self:answer(pending.callback, reply)
  end
end

--- A restarted server asks its open prompt again, having forgotten the commands that it took.
---@private
---@param prompt table
function Client:repeat_commands(prompt)
  for _, pending in ipairs(self.pending) do
    if is_command(pending.message) and state.same_prompt(pending.message, prompt) then
      state.mark_chosen(prompt, pending.message.actions)
    end
  end

  local actions = self.memory:lost_commands(prompt)
  if #actions > 0 then
    local fields = { battle = prompt.battle, prompt = prompt.prompt, actions = actions }
    self.link:send(self:compose("battle_action_send", fields))
    state.mark_chosen(prompt, actions)
  end
end

---@private
function Client:mark_unsent()
  for _, pending in ipairs(self.pending) do
    pending.sent = false
  end
end

---@private
---@param goodbye table
function Client:leave(goodbye)
  local reason = goodbye.reason
  if FINAL_GOODBYES[reason] then
    self:finish(reason, disconnected("the server said goodbye: " .. reason))
  elseif reason == "moved" and self:take_detour() then
    -- Replies come ahead of a goodbye, so what is unanswered was not carried out.
    self:mark_unsent()
    self.link:follow(goodbye)
  else
    self:lose(reason)
  end
end

---@private
---@param reason string
function Client:lose(reason)
  if self.first_login then
    if self.detour_ends_ms and self:take_detour() then
      self.link:retry()
    else
      self:finish(reason, disconnected(reason))
    end
    return
  end

  -- Only these two kinds are safe to repeat without knowing whether they arrived.
  local abandoned = self:take(function(pending)
    return pending.sent and not is_command(pending.message) and not is_keyed(pending.message)
  end)
  self:mark_unsent()
  self.detour_ends_ms = nil
  self.link:retry()
  self:set_status("reconnecting", reason)

  for _, pending in ipairs(abandoned) do
    self:answer(pending.callback, nil, disconnected(reason))
  end
end

---@private
---@param reason string
---@param failure turnstone.Error
function Client:finish(reason, failure)
  if self.status == "closed" then
    return
  end

  local abandoned = self.pending
  abandoned[#abandoned + 1] = self.first_login
  self.pending, self.memory = {}, Memory.new()
  self.first_login, self.detour_ends_ms, self.ticket, self.expiry = nil, nil, nil, nil
  self.link:close()
  self:set_status("closed", reason)

  for _, waiting in ipairs(abandoned) do
    self:answer(waiting.callback, nil, failure)
  end
end

return Client
