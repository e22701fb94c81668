-- Usage: addresses.lua 127.0.0.1:PORT
--
-- Logs in through a name with several addresses, and prints how each login ends. The first address
-- refuses, or stays silent; in the last case all of them refuse.
local socket = require("socket")
local turnstone = require("turnstone")

local port = arg[1]:match("%d+$")

-- A port that is bound and not listening refuses. So does one whose queue is full, but silently.
local refusing = assert(socket.tcp4())
assert(refusing:bind("127.0.0.2", port))
local silent = assert(socket.bind("127.0.0.3", port, 0))
local filler = assert(socket.connect("127.0.0.3", port))

local function log_in(first, second)
  local dns = { getaddrinfo = function() return { { addr = first }, { addr = second } } end }
  local client = turnstone.client({
    address = "game.test:" .. port,
    sockets = turnstone.luasocket(setmetatable({ dns = dns }, { __index = socket })),
    json = require("dkjson"),
  })
  client:login({ name = "Ann" }, function(_, failure)
    print(failure and failure.message:match("connection refused") or client.status)
    client:close()
  end)
  while client.status ~= "closed" do
    socket.sleep(0.005)
    client:update(1)
  end
end

log_in("127.0.0.2", "127.0.0.1")
log_in("127.0.0.3", "127.0.0.1")
log_in("127.0.0.2", "127.0.0.2")
filler:close()
silent:close()
refusing:close()
