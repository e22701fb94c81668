-- Keeps one connection alive: heartbeats, backoff, and following a move to another node.

local Decoder = require("turnstone.compact")

---@class turnstone.Options
---@field address string In the form that `sockets` takes.
---@field sockets turnstone.Sockets
---@field json { encode: (fun(value: table): string), decode: (fun(text: string): any) }
---@field compact boolean? False asks for JSON, even if the sockets can carry frames.
---@field heartbeat_ms number? Between pings, and how long one may go unanswered. 10,000.
---@field retry_min_ms number? The first wait before reconnecting, which then doubles. 250.
---@field retry_max_ms number? The longest such wait. 10,000.
---@field request_timeout_ms number? How long a request waits for its reply. 30,000.
---@field fresh_ticket fun(give: fun(ticket: string?))? Gets a ticket from the game's backend when
--- the token has expired. If it gives nil, it is called again after a wait.
---@field calendar (fun(): number)? In place of `os.time`.
---@field random (fun(): number)? In place of `math.random`.

---@class turnstone.LinkHandlers
---@field open fun() Messages can be sent, though the connection may yet fail.
---@field message fun(message: table)
---@field caught_up fun(reply: table) The reply to a ping has ended `away_since_ms`.
---@field lost fun(cause: string) The link is idle until `retry` or `dial`.

---@class turnstone.Link
---@field away_since_ms number? When the game was suspended, for as long as what is read may have
--- waited in the socket.
---@field private unanswered_pings integer
---@field private options turnstone.Options
---@field private handlers turnstone.LinkHandlers
---@field private socket turnstone.Socket?
---@field private decoder turnstone.Decoder
---@field private address string Of the present connection, or of the next.
---@field private wait_ms number? Until the next ping or, without a socket, the next attempt.
---@field private heard boolean
---@field private patience_ms number? For the next ping, in place of a heartbeat.
---@field private failures integer
---@field private moves integer Since a connection last lasted a heartbeat.
local Link = {}
Link.__index = Link

--- Pings carry this id, which no other request has.
Link.HEARTBEAT_ID = 0

--- A longer pause between two updates was time in the background.
Link.AWAY_MS = 2500

local HEARTBEAT_MS = 10000
local PROBE_MS = 3000
local RETRY_MIN_MS = 250
local RETRY_MAX_MS = 10000

-- Nodes that disagree could otherwise pass a client back and forth at full speed.
local QUICK_MOVES_MAX = 4

---@param options turnstone.Options
---@param handlers turnstone.LinkHandlers
---@return turnstone.Link
function Link.new(options, handlers)
  return setmetatable({ options = options, handlers = handlers, failures = 0, moves = 0 }, Link)
end

--- The encoding that a login asks for, unless it is JSON.
---@return string?
function Link:encoding()
  return self.options.sockets.binary and self.options.compact ~= false and "compact" or nil
end

function Link:close()
  if self.socket then
    self.socket:close()
  end
  self.socket, self.wait_ms, self.patience_ms = nil, nil, nil
  self.away_since_ms, self.unanswered_pings = nil, 0
end

--- Connects at the next update, giving up any connection that it has.
---@param address string?
function Link:dial(address)
  self:close()
  self.address, self.wait_ms = address or self.options.address, 0
end

--- Connects after a wait that grows with each failure. It is partly random, so that a restarted
--- server's players do not all return at once.
---@param address string?
function Link:retry(address)
  local options = self.options
  local doubled_ms = (options.retry_min_ms or RETRY_MIN_MS) * 2 ^ self.failures
  local longest_ms = math.min(options.retry_max_ms or RETRY_MAX_MS, doubled_ms)

  self:dial(address)
  self.failures = self.failures + 1
  self.wait_ms = longest_ms * (1 + (options.random or math.random)()) / 2
end

--- Connects to the node that a `moved` names. If that fails, `retry` goes back to the configured
--- address.
---@param goodbye table
function Link:follow(goodbye)
  local home = self.options.address
  local node = goodbye[self.options.sockets.transport]
  local address = node ~= "" and node or home
  local scheme, path = home:match("^(%w+://)[^/]*(.*)$")
  if scheme and not address:find("://", 1, true) then
    address = scheme .. address .. path
  end

  self.moves = self.moves + 1
  if self.moves <= QUICK_MOVES_MAX then
    self:dial(address)
  else
    self:retry(address)
  end
end

--- Pings, and gives the connection up unless the server answers soon. That waits for the next
--- update, whose elapsed time may be all that the game spent in the background.
function Link:probe()
  self.heard, self.wait_ms, self.patience_ms = true, 0, PROBE_MS
end

--- Notes that the connection has proved good, so that the next retry is a quick one.
function Link:succeed()
  self.failures = 0
end

---@param message table
function Link:send(message)
  if self.socket then
    self.socket:send(self.options.json.encode(message))
  end
end

---@private
---@param cause string
function Link:lose(cause)
  self:close()
  self.handlers.lost(self.address .. ": " .. cause)
end

---@private
function Link:connect()
  local socket, failure = self.options.sockets.connect(self.address)
  if not socket then
    self:lose(failure or "the connection failed")
    return
  end

  self.socket, self.decoder, self.heard = socket, Decoder.new(self.options.json), false
  self.wait_ms = self.options.heartbeat_ms or HEARTBEAT_MS
  self.handlers.open()
end

-- Silence is judged by an unanswered ping, not by the time passed, since a suspended game's
-- updates stop.
---@private
function Link:beat()
  if not self.heard then
    self:lose("the server does not answer")
    return
  end

  self.wait_ms = self.patience_ms or self.options.heartbeat_ms or HEARTBEAT_MS
  self.heard, self.moves, self.patience_ms = false, 0, nil
  self:send_ping()
end

---@private
function Link:send_ping()
  self.unanswered_pings = self.unanswered_pings + 1
  self:send({ type = "ping", id = Link.HEARTBEAT_ID })
end

---@private
---@param data string
---@param is_frame boolean?
---@return table? message Nothing for a frame that only defines.
function Link:decode(data, is_frame)
  local message
  if is_frame then
    message = self.decoder:decode(data)
  else
    message = assert(self.options.json.decode(data))
  end
  assert(message == nil or type(message.type) == "string")
  return message
end

---@private
---@param message table
function Link:count_pong(message)
  if message.id ~= Link.HEARTBEAT_ID or (message.type ~= "ok" and message.type ~= "error") then
    return
  end

  self.unanswered_pings = self.unanswered_pings - 1
  if self.unanswered_pings <= 0 and self.away_since_ms then
    self.away_since_ms = nil
    self.handlers.caught_up(message)
  end
end

---@private
function Link:read()
  while self.socket do
    local data, failure, is_frame = self.socket:receive()
    if not data then
      return failure and self:lose(failure)
    end

    local decoded, message = pcall(self.decode, self, data, is_frame)
    if not decoded then
      return self:lose("what answered is not a Turnstone server")
    end

    self.heard = true
    if message then
      self:count_pong(message)
      self.handlers.message(message)
    end
  end
end

---@param elapsed_ms number
---@param away_since_ms number? When the game was suspended, if it has just returned.
function Link:update(elapsed_ms, away_since_ms)
  self.wait_ms = self.wait_ms and self.wait_ms - elapsed_ms

  -- All that has waited in the socket comes ahead of this ping's reply.
  if away_since_ms and self.socket then
    self.away_since_ms = self.away_since_ms or away_since_ms
    if self.heard then
      self:beat()
    else
      self:send_ping()
    end
  end
  self:read()

  if self.wait_ms and self.wait_ms <= 0 then
    if self.socket then
      self:beat()
    else
      self:connect()
    end
  end
end

return Link
