-- Adapts LuaSocket to the little that the SDK needs. Only looking up a host's name blocks.

local FRAME_BYTES_MAX = require("turnstone.compact").FRAME_BYTES_MAX

---@class turnstone.Socket
---@field send fun(self, text: string) Queues one message, also while it is still connecting.
---@field receive fun(self): string?, string?, boolean? One message; or a compact frame, nil and
--- true; or nil; or nil and why it has closed.
---@field close fun(self)

---@class turnstone.Sockets
---@field transport "tcp"|"web" Which of the server's listeners they talk to.
---@field binary boolean? Whether they deliver compact frames. If not, the client uses JSON.
---@field connect fun(address: string): turnstone.Socket?, string? A socket, or nil and why not.

---@class turnstone.LuaSocket: turnstone.Socket
---@field private library table
---@field private port integer
---@field private untried { addr: string }[] The host's other addresses.
---@field private attempts table[] The connections that are under way.
---@field private next_attempt_s number
---@field private failure string? Of the latest attempt that failed.
---@field private tcp table? The attempt that succeeded.
---@field private unsent string
---@field private unread string
local Socket = {}
Socket.__index = Socket

-- How long an address may stay silent before the next is tried beside it, as in RFC 8305.
local ATTEMPT_DELAY_S = 0.25

local OPEN_BRACE = 123
local LENGTH_BYTES_MAX = 4
local READ_BYTES = 65536

--- Finds the line or the frame that a stream's unread bytes begin with. A line starts at 1.
---@param unread string
---@return integer? first
---@return number? last Which may not have come yet.
local function find_message(unread)
  if unread:byte() == OPEN_BRACE then
    return 1, unread:find("\n", 1, true) or #unread + 1
  end

  local length, scale = 0, 1
  for at = 1, math.min(#unread, LENGTH_BYTES_MAX) do
    local byte = unread:byte(at)
    length, scale = length + byte % 128 * scale, scale * 128
    if byte < 128 then
      return at + 1, at + length
    end
  end
  return #unread >= LENGTH_BYTES_MAX and 1 or nil, math.huge
end

---@private
function Socket:start_attempt()
  local address = table.remove(self.untried, 1).addr
  local tcp, failure = self.library.tcp()
  if tcp then
    tcp:settimeout(0)
    failure = select(2, tcp:connect(address, self.port))
  end

  if not failure or failure == "timeout" then
    table.insert(self.attempts, tcp)
    self.next_attempt_s = self.library.gettime() + ATTEMPT_DELAY_S
  else
    self.failure = failure
    if tcp then
      tcp:close()
    end
  end
end

--- Goes on with connecting. The first address to answer wins.
---@private
function Socket:advance()
  local _, settled = self.library.select(nil, self.attempts, 0)
  local waiting = {}
  for _, tcp in ipairs(self.attempts) do
    if not settled[tcp] then
      table.insert(waiting, tcp)
    elseif not self.tcp and tcp:getpeername() then
      self.tcp = tcp
    else
      self.failure = tcp:getoption("error")
      tcp:close()
    end
  end
  self.attempts = waiting

  if self.tcp then
    self:stop_attempts()
    self.tcp:setoption("tcp-nodelay", true)
  end
  while self.untried[1] and (not waiting[1] or self.library.gettime() >= self.next_attempt_s) do
    self:start_attempt()
  end
end

---@private
function Socket:stop_attempts()
  for _, tcp in ipairs(self.attempts) do
    tcp:close()
  end
  self.attempts, self.untried = {}, {}
end

--- Writes what the system will take. Failures are left for the next read to find, which lets the
--- server's last messages be read first.
---@private
function Socket:flush()
  if not self.tcp then
    self:advance()
  end

  if self.tcp and self.unsent ~= "" then
    local sent, _, partly_sent = self.tcp:send(self.unsent)
    self.unsent = self.unsent:sub((sent or partly_sent) + 1)
  end
end

---@param text string
function Socket:send(text)
  self.unsent = self.unsent .. text .. "\n"
  self:flush()
end

---@return string? message
---@return string? failure
---@return boolean? is_frame
function Socket:receive()
  self:flush()
  if not self.tcp then
    return nil, not self.attempts[1] and (self.failure or "the connection failed") or nil
  end

  while true do
    local unread = self.unread
    local first, last = find_message(unread)
    if first and last - first >= FRAME_BYTES_MAX then
      return nil, "what answered is not a Turnstone server"
    elseif first and last <= #unread then
      self.unread = unread:sub(last + 1)
      return unread:sub(first, last), nil, first > 1
    end

    local whole, failure, partial = self.tcp:receive(READ_BYTES)
    if (whole or partial) == "" then
      return nil, failure ~= "timeout" and failure or nil
    end
    self.unread = unread .. (whole or partial)
  end
end

function Socket:close()
  self:stop_attempts()
  if self.tcp then
    self.tcp:close()
  end
end

--- Sockets for the server's TCP listener. Addresses look like `example.com:7400`.
---@param library table What `require("socket")` returns.
---@return turnstone.Sockets
return function(library)
  ---@param address string
  ---@return turnstone.Socket?, string?
  local function connect(address)
    local host, port = address:match("^%[?([^/%]]+)%]?:(%d+)$")
    if not host then
      return nil, "a TCP address is HOST:PORT"
    end

    local addresses, failure = library.dns.getaddrinfo(host)
    if not addresses then
      return nil, failure
    end

    return setmetatable({
      library = library,
      port = tonumber(port),
      untried = addresses,
      attempts = {},
      unsent = "",
      unread = "",
    }, Socket)
  end

  return { transport = "tcp", binary = true, connect = connect }
end
