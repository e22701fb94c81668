-- Adapts LuaSocket to the little that the SDK needs. Only looking up a host's name blocks.

---@class turnstone.Socket
---@field send fun(self, text: string) Queues one message, also while it is still connecting.
---@field receive fun(self): string?, string? One message; or nil; or nil and why it has closed.
---@field close fun(self)

---@class turnstone.Sockets
---@field transport "tcp"|"web" Which of the server's listeners they talk to.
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
---@field private unfinished string
local Socket = {}
Socket.__index = Socket

-- How long an address may stay silent before the next is tried beside it, as in RFC 8305.
local ATTEMPT_DELAY_S = 0.25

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
function Socket:receive()
  self:flush()
  if not self.tcp then
    return nil, not self.attempts[1] and (self.failure or "the connection failed") or nil
  end

  local line, failure, partial = self.tcp:receive("*l", self.unfinished)
  self.unfinished = partial or ""
  return line, failure ~= "timeout" and failure or nil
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
      unfinished = "",
    }, Socket)
  end

  return { transport = "tcp", connect = connect }
end
