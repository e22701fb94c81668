-- Usage: stream.lua ADDRESS
--
-- Prints the kind and the length of each message that comes over TCP, and then why it closed.
local socket = require("socket")

local connection = assert(require("turnstone").luasocket(socket).connect(arg[1]))
repeat
  local data, failure, is_frame = connection:receive()
  if data then
    print((is_frame and "frame " or "line ") .. #data)
  elseif failure then
    print(failure)
  else
    socket.sleep(0.001)
  end
until failure
