-- What only the Lua SDK has, and so the conformance suite leaves out. It fails by raising an error.
local json = require("dkjson")
local turnstone = require("turnstone")

local tests = {}

--- A client that is online, with a server that accepts each login and answers nothing else.
local function online(calendar)
  local inbox = {}
  local socket = {
    send = function(_, text)
      local request = json.decode(text)
      assert(request.encoding == nil, "These sockets carry only text.")
      if request.type == "login" then
        table.insert(inbox, json.encode({ type = "ok", id = request.id }))
      end
    end,
    receive = function() return table.remove(inbox, 1) end,
    close = function() end,
  }
  local sockets = { transport = "web", connect = function() return socket end }
  local client = turnstone.client({
    address = "home", sockets = sockets, json = json, calendar = calendar,
  })
  client:login({ name = "Ann" })
  client:update(0)
  client:update(0)
  assert(client.status == "online")
  return client, inbox
end

function tests.a_failure_without_a_callback_is_an_event_until_its_listener_is_removed()
  local client, codes = online(), {}
  local stop = client:on("error", function(failure) table.insert(codes, failure.code) end)
  client:request("party_leave")
  client:close()
  stop()
  client:request("party_leave")
  assert(table.concat(codes, " ") == "disconnected")
end

function tests.the_long_frame_after_reconnect_does_not_count_against_the_server()
  local client = online()
  client:reconnect()
  client:update(60000)
  client:update(2999)
  assert(client.status == "online")
  client:update(1)
  assert(client.status == "reconnecting")
end

function tests.time_that_the_engine_leaves_out_comes_off_the_deadline()
  local seconds = 100
  local client, inbox = online(function() return seconds end)
  local prompt = { type = "battle_prompt", battle = "b", prompt = 1, time_left_ms = 30000 }
  prompt.units = {}
  table.insert(inbox, json.encode(prompt))
  client:update(0)
  seconds = 120
  client:update(16)
  assert(client.state.deadline - client.now_ms == 9000)

  local pong = { type = "ok", id = 0, battle = "b", prompt = 1, time_left_ms = 9900 }
  table.insert(inbox, json.encode(pong))
  client:update(16)
  assert(client.state.deadline - client.now_ms == 9900)
end

local count = 0
for name, test in pairs(tests) do
  local passed, failure = pcall(test)
  assert(passed, name .. ": " .. tostring(failure))
  count = count + 1
end
print(count .. " passed")
