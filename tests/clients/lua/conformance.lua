-- Usage: conformance.lua COMMON TRANSCRIPTS...
--
-- Replays those files of clients/conformance against the Lua SDK. It fails by raising an error.
local json = require("dkjson")
local turnstone = require("turnstone")

local function read(path)
  local file = assert(io.open(path))
  local text = file:read("*a")
  file:close()
  return assert(json.decode(text, 1, json.null))
end

local function matches(value, pattern)
  if pattern == json.null then
    return value == nil
  elseif pattern == "*" then
    return value ~= nil
  elseif type(pattern) ~= "table" or type(value) ~= "table" then
    return value == pattern
  end
  for key, part in pairs(pattern) do
    if not matches(value[key], part) then
      return false
    end
  end
  return getmetatable(pattern).__jsontype ~= "array" or #value == #pattern
end

-- See clients/lua/turnstone/state.lua.
local jit = rawget(_G, "jit")
if jit then
  jit.off(matches)
end

local function replay(steps, common)
  local options = steps[1][1] == "options" and steps[1][2] or {}
  local logs, ids, open = {}, {}, 0
  local socket, give_ticket

  local function log(what, entry)
    logs[what] = logs[what] or {}
    table.insert(logs[what], entry)
  end

  local function connect(address)
    log("dialed", address)
    open, socket = open + 1, {}
    function socket.send(_, text)
      local message = json.decode(text)
      ids[message.type] = message.id
      log("sent", message)
    end
    function socket.receive(self)
      local next = table.remove(self, 1) or {}
      return next.text or next.frame, self.failure, next.frame ~= nil
    end
    function socket.close()
      open = open - 1
    end
    return socket
  end

  local playback = turnstone.playback({ max_backlog = options.max_backlog })
  local client = turnstone.client({
    address = "wss://home:7401/ws",
    sockets = { transport = "web", binary = true, connect = connect },
    json = json,
    retry_max_ms = options.retry_max_ms,
    request_timeout_ms = options.request_timeout_ms,
    compact = options.compact,
    calendar = function() return 0 end,
    random = function() return options.random or 1 end,
    fresh_ticket = options.tickets and function(give)
      log("asked", "ticket")
      give_ticket = give
    end,
  })
  client:on("status", function(change) log("statuses", change) end)
  client:on("message", function(message) log("heard", message) end)
  client:on("message", function(message) playback:push(message) end)
  for _, name in ipairs({ "start", "event", "idle", "end" }) do
    playback:on(name, function(shown) log("shown", name == "event" and shown or name) end)
  end

  local function track(label, name)
    return function(value, failure)
      log("outcomes", { label = label, [name or "reply"] = value, error = failure })
    end
  end

  local verbs = {
    options = function() end,
    login = function(credentials) client:login(credentials, track("login")) end,
    request = function(label, kind, fields) client:request(kind, fields, track(label)) end,
    act = function(label, actions) client:act(actions, track(label, "accepted")) end,
    reconnect = function() client:reconnect() end,
    close = function() client:close() end,
    ticket = function(ticket) give_ticket(ticket ~= json.null and ticket or nil) end,
    receive = function(message) table.insert(socket, { text = json.encode(message) }) end,
    text = function(text) table.insert(socket, { text = text }) end,
    drop = function() socket.failure = "dropped" end,
    sleep = function(elapsed_ms) client:update(elapsed_ms) end,
    play = function(elapsed_ms) playback:update(elapsed_ms) end,
    skip = function() playback:skip() end,
    speed = function(speed) playback.speed = speed end,
  }

  function verbs.wait(elapsed_ms)
    for left_ms = elapsed_ms, 1, -1000 do
      client:update(math.min(left_ms, 1000))
    end
  end

  function verbs.reply(kind, message)
    message.id = ids[kind]
    verbs.receive(message)
  end

  function verbs.bytes(hex)
    local frame = hex:gsub("..", function(pair) return string.char(tonumber(pair, 16)) end)
    table.insert(socket, { frame = frame })
  end

  function verbs.expect(what, pattern)
    local shown = { state = playback.state, busy = playback.busy, backlog = playback.backlog }
    local value = ({ open = open, playback = shown })[what] or client[what] or logs[what] or {}
    logs[what] = nil
    if not matches(value, pattern) then
      error(what .. " is " .. json.encode(value) .. ", not " .. json.encode(pattern), 0)
    end
  end

  local function run(list)
    for _, step in ipairs(list) do
      if step[1] == "do" then
        run(common[step[2]])
      else
        verbs[step[1]](step[2], step[3], step[4])
      end
      client:update(0)
      client:update(0)
    end
  end
  run(steps)
end

local common, count = read(arg[1]), 0
for at = 2, #arg do
  for name, steps in pairs(read(arg[at])) do
    local passed, failure = pcall(replay, steps, common)
    assert(passed, name .. ": " .. tostring(failure))
    count = count + 1
  end
end
print(count .. " passed")
