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
---@field private tcp table
---@field private connected boolean
---@field private unsent string
---@field private unfinished string
local Socket = {}
Socket.__index = Socket

--- Writes what the system will take. Failures are left for the next read to find, which lets the
--- server's last messages be read first.
---@private
function Socket:flush()
  if not self.connected then
    local _, writable = self.library.select(nil, { self.tcp }, 0)
    self.connected = writable[1] ~= nil and self.tcp:getpeername() ~= nil
  end

  if self.connected and self.unsent ~= "" then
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
  if not self.connected then
    return nil, self.tcp:getoption("error")
  end

  local line, failure, partial = self.tcp:receive("*l", self.unfinished)
  self.unfinished = partial or ""
  return line, failure ~= "timeout" and failure or nil
end

function Socket:close()
  self.tcp:close()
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

    local tcp, failure = library.tcp()
    if not tcp then
      return nil, failure
    end

    tcp:settimeout(0)
    failure = select(2, tcp:connect(host, tonumber(port)))
    if failure and failure ~= "timeout" then
      tcp:close()
      return nil, failure
    end

    tcp:setoption("tcp-nodelay", true)
    local socket = { library = library, tcp = tcp, connected = false, unsent = "", unfinished = "" }
    return setmetatable(socket, Socket)
  end

  return { transport = "tcp", connect = connect }
end
