-- The Lua SDK with no server. Run it with the SDK on LUA_PATH; it fails by raising an error.
local json = require("dkjson")
local turnstone = require("turnstone")

local STRIKE = { unit = 1, skill = "strike", target = 3 }
local tests = {}

local function alike(one, other)
  if type(one) ~= "table" or type(other) ~= "table" then
    return one == other
  end
  for _, keys in ipairs({ one, other }) do
    for key in pairs(keys) do
      if not alike(one[key], other[key]) then
        return false
      end
    end
  end
  return true
end

local function expect(actual, expected)
  if not alike(actual, expected) then
    error("expected " .. json.encode(expected) .. ", got " .. json.encode(actual), 2)
  end
end

local Socket = {}
Socket.__index = Socket

function Socket:send(text)
  self.last = json.decode(text)
  table.insert(self.types, self.last.type)
end

function Socket:receive()
  return table.remove(self.inbox, 1), self.failure
end

function Socket:close()
  self.closed = true
end

local World = {}
World.__index = World

local function new_world(options)
  local world = setmetatable({ count = 0, answers = {} }, World)
  local function connect(address)
    world.count = world.count + 1
    world.socket = setmetatable({ address = address, types = {}, inbox = {} }, Socket)
    return world.socket
  end

  options = options or {}
  options.address, options.json = "wss://home:1/ws", json
  options.sockets = { transport = "web", connect = connect }
  options.random = options.random or function()
    return 1
  end
  world.note = function(reply, failure)
    table.insert(world.answers, failure and failure.code or reply ~= false)
  end

  world.client = turnstone.client(options)
  world.client:login({ name = "Ann" }, world.note)
  world.client:update(0)
  return world
end

function World:push(message_type, fields)
  fields.type = message_type
  table.insert(self.socket.inbox, json.encode(fields))
  self.client:update(0)
end

function World:accept(token)
  self:push("ok", { id = self.socket.last.id, player = { id = "ann" }, token = token })
end

function World:refuse(code)
  self:push("error", { id = self.socket.last.id, code = code, message = "No." })
end

function World:drop()
  self.socket.failure = "dropped"
  self.client:update(0)
end

function World:reconnect()
  self:drop()
  self.client:update(250)
  self:accept()
end

function World:prompt(number, chosen)
  local units = { { unit = 1, chosen = chosen } }
  self:push("battle_prompt", { battle = "b", prompt = number, time_left_ms = 9, units = units })
end

local function online(options)
  local world = new_world(options)
  world:accept("secret")
  expect(table.remove(world.answers), true)
  return world, world.client
end

function tests.the_state_keeps_the_presence_of_the_battles_players()
  local state = require("turnstone.state")
  local known = state.empty()
  local players = { { id = "ann", presence = "playing" }, { id = "bob", presence = "playing" } }
  for _, message in ipairs({
    { type = "battle_start_sync", battle = "b", players = players },
    { type = "battle_presence", battle = "b", player = "bob", presence = "idle" },
    { type = "battle_presence", battle = "other", player = "ann", presence = "gone" },
  }) do
    state.reduce(known, message, 0)
  end
  expect(known.battle.players, {
    { id = "ann", presence = "playing" },
    { id = "bob", presence = "idle" },
  })
end

function tests.a_first_login_that_fails_is_not_tried_again()
  local world = new_world()
  table.insert(world.socket.inbox, "HTTP/1.1 400 Bad Request")
  world.client:update(0)
  world.client:update(60000)
  expect({ world.answers, world.count, world.client.status }, { { "disconnected" }, 1, "closed" })
end

function tests.a_refusal_without_an_id_is_for_the_oldest_request()
  local world = new_world()
  world:push("error", { code = "bad_json" })
  expect({ world.answers, world.client.status }, { { "bad_json" }, "closed" })

  world = online()
  world.client:request("party_chat", { text = ("月"):sub(1, 2) }, world.note)
  world.client:request("stage_list", nil, world.note)
  world:push("error", { code = "bad_json" })
  world:accept()
  expect(world.answers, { "bad_json", true })
end

function tests.reconnect_finds_out_in_3_s_that_a_connection_has_died()
  local world, client = online()
  client:reconnect()
  client:update(60000)
  world:accept()
  client:update(3000)
  expect(client.status, "online")

  client:reconnect()
  client:update(0)
  client:update(3000)
  expect(client.status, "reconnecting")
end

function tests.a_spectator_is_told_if_the_battle_ended_during_a_drop()
  local world, client = online()
  local ended
  client:on("battle_watch_end", function(message)
    ended = message
  end)
  client:request("battle_watch", { battle = "b" })
  world:accept()

  world:reconnect()
  world:refuse("not_found")
  expect(ended, { type = "battle_watch_end", battle = "b", reason = "unavailable" })
  world:reconnect()
  expect(world.socket.types, { "login" })
end

function tests.it_returns_with_its_token_and_forgets_its_party()
  local world, client = online()
  world:push("party_sync", { party = { id = "p" } })
  expect(client.state.party.id, "p")

  world:reconnect()
  expect({ world.socket.last.token, world.socket.last.name }, { "secret" })
  expect({ client.status, client.state.party }, { "online" })
end

function tests.waits_double_up_to_a_limit_and_are_cut_by_up_to_half()
  local world, client = online({
    retry_max_ms = 1000,
    random = function()
      return 0
    end,
  })

  for attempt, wait_ms in ipairs({ 125, 250, 500, 500 }) do
    world:drop()
    client:update(wait_ms - 1)
    expect(world.count, attempt)
    client:update(1)
    expect(world.count, attempt + 1)
  end
end

function tests.it_stays_away_after_being_replaced_and_returns_after_a_shutdown()
  for reason, count in pairs({ replaced = 1, kicked = 1, logout = 1, shutdown = 2 }) do
    local world, client = online()
    world:push("goodbye", { reason = reason })
    client:update(5000)
    expect(world.count, count)
  end
end

function tests.a_refused_token_ends_the_session_and_a_busy_server_does_not()
  for code, status in pairs({ banned = "closed", unavailable = "reconnecting" }) do
    local world, client = online()
    world:drop()
    client:reconnect()
    client:update(0)
    world:refuse(code)
    expect(client.status, status)
  end
end

function tests.it_follows_a_move_and_goes_home_if_the_node_fails()
  local world, client = online()
  client:request("stage_list")
  world:push("goodbye", { reason = "moved", tcp = "other:1", web = "other:2" })
  world:accept()
  expect(world.socket.address, "wss://other:2/ws")
  expect(world.socket.types, { "login", "stage_list" })

  world:reconnect()
  expect(world.socket.address, "wss://home:1/ws")
end

function tests.a_move_right_behind_the_login_and_a_node_that_is_not_ready_go_unnoticed()
  local world, statuses = new_world(), {}
  local client = world.client
  client:on("status", function(change)
    table.insert(statuses, change.status)
  end)

  world:refuse("unavailable")
  client:update(250)
  world:accept("secret")
  client:request("unit_unlock", { unit = "cleric" }, world.note)
  world:push("goodbye", { reason = "moved", web = "other:2" })
  client:request("stage_list", nil, world.note)
  expect(world.socket.types, { "login" })
  world:refuse("unavailable")
  client:update(250)
  world:accept()

  expect(world.socket.types, { "login", "unit_unlock", "stage_list" })
  expect({ statuses, world.answers }, { { "online" }, { true } })
end

function tests.a_move_keeps_the_state_tells_no_result_twice_and_drops_a_party_that_has_gone()
  local world, client = online()
  client:on("battle_end_sync", world.note)
  world:push("party_sync", { party = { id = "p" } })
  world:push("battle_end_sync", { battle = "b" })
  world:push("match_sync", { queue = "duel", state = "queued" })

  world:push("goodbye", { reason = "moved", web = "other:2" })
  world:accept()
  expect({ client.state.party.id, client.state.queue }, { "p", "duel" })
  world:push("party_sync", { party = { id = "p" } })
  world:push("battle_end_sync", { battle = "b" })
  expect({ client.state.party.id, world.answers }, { "p", { true } })

  world:push("goodbye", { reason = "moved", web = "other:3" })
  world:accept()
  world:push("chat_recv", {})
  expect(client.state.party, nil)
end

function tests.a_first_login_that_is_kept_waiting_fails_in_the_end()
  local world = new_world({ request_timeout_ms = 700 })
  world:refuse("unavailable")
  world.client:update(250)
  world:drop()
  world.client:update(500)
  expect(world.answers, {})
  world:refuse("unavailable")
  expect({ world.answers, world.client.status }, { { "unavailable" }, "closed" })
end

function tests.nodes_that_pass_it_back_and_forth_slow_it_down()
  local world, client = online()
  for _ = 1, 4 do
    world:push("goodbye", { reason = "moved", web = "other:2" })
    world:accept()
  end
  world:push("goodbye", { reason = "moved", web = "other:2" })
  expect(world.count, 5)
  client:update(250)
  expect(world.count, 6)
end

function tests.it_pings_and_gives_up_a_silent_connection()
  local world, client = online()
  client:update(10000)
  world:accept()
  client:update(600000)
  expect({ client.status, world.socket.types }, { "online", { "login", "ping", "ping" } })

  client:update(10000)
  expect({ client.status, world.socket.closed }, { "reconnecting", true })
end

function tests.a_drop_fails_what_was_sent_and_later_requests_wait_or_time_out()
  local world, client = online({ request_timeout_ms = 200 })
  client:request("unit_unlock", { unit = "cleric" }, world.note)
  world:drop()
  client:request("party_leave", nil, world.note)
  client:update(200)
  client:request("stage_list")
  client:update(50)
  world:accept()

  expect(world.answers, { "disconnected", "timeout" })
  expect(world.socket.types, { "login", "stage_list" })
end

function tests.an_unanswered_command_is_sent_again_and_being_too_late_is_no_error()
  local world, client = online()
  world:prompt(1)
  client:act({ STRIKE }, world.note)
  world:reconnect()
  expect(world.socket.last.actions, { STRIKE })
  world:refuse("stale_prompt")

  world:prompt(2)
  client:act({ STRIKE }, world.note)
  world:refuse("illegal_target")
  expect(world.answers, { false, "illegal_target" })
end

function tests.an_accepted_command_is_sent_again_only_if_the_server_has_forgotten_it()
  local world, client = online()
  world:prompt(1)
  client:act({ STRIKE })
  world:accept()

  local function resent_on(number, chosen)
    world:reconnect()
    world:prompt(number, chosen)
    return world.socket.last.actions
  end
  expect(resent_on(1, { skill = "strike" }), nil)
  expect(resent_on(1), { STRIKE })
  expect(client.state.prompt.units[1].chosen, { skill = "strike", target = 3 })
  expect(resent_on(2), nil)
end

function tests.it_returns_to_its_zone_and_to_the_battle_that_it_watches()
  local world, client = online()
  client:request("zone_enter", { zone = "town" })
  world:accept()
  client:request("battle_watch", { battle = "b" })
  world:accept()
  world:reconnect()
  expect(world.socket.types, { "login", "zone_enter", "battle_watch" })

  world:push("battle_watch_end", { battle = "b" })
  world:reconnect()
  expect(world.socket.types, { "login", "zone_enter" })
end

function tests.it_stays_out_of_a_channel_that_it_has_left()
  local world, client = online()
  client:request("chat_listen", { channel = "world", on = false })
  world:accept()
  world:reconnect()
  expect({ world.socket.last.channel, world.socket.last.on }, { "world", false })

  client:request("chat_listen", { channel = "world", on = true })
  world:accept()
  world:reconnect()
  expect(world.socket.types, { "login" })
end

function tests.it_reports_a_search_that_did_not_survive_a_reconnect()
  local world, client = online()
  local told = {}
  world:push("match_sync", { queue = "duel", state = "queued" })
  client:on("match_sync", function(message)
    table.insert(told, message.reason)
  end)

  world:reconnect()
  world:reconnect()
  expect(told, { "offline" })
end

function tests.a_failure_without_a_callback_is_an_event()
  local world, client = online()
  local stop = client:on("error", function(failure)
    world.note(nil, failure)
  end)

  client:request("party_leave")
  world:refuse("not_in_party")
  stop()
  client:request("party_leave")
  client:close()
  expect(world.answers, { "not_in_party" })
end

function tests.events_of_any_kind_insert_in_order_merge_values_and_remove()
  local battle = { units = { { id = 2, hp = 5, alive = true, values = { mp = 1, atk = 2 } } } }
  for _, event in ipairs({
    { list = "units", id = 1, set = { hp = 9 } },
    { list = "units", id = 2, target = 2, hp = 0, set = { alive = false, values = { mp = 0 } } },
    { list = "weather", id = 7, set = {} },
    { list = "weather", id = 7, remove = true },
    { set = { round = 2 } },
  }) do
    turnstone.apply_event(battle, event)
  end

  local fallen = { id = 2, hp = 0, alive = false, values = { mp = 0, atk = 2 } }
  expect(battle, { units = { { id = 1, hp = 9 }, fallen }, weather = {}, round = 2 })
end

local function playing(max_backlog, hps)
  local playback, story = turnstone.playback({ max_backlog = max_backlog }), {}
  playback:on("event", function(shown)
    table.insert(story, shown.skipped and -shown.event.hp or shown.event.hp)
  end)
  for _, name in ipairs({ "idle", "end" }) do
    playback:on(name, function()
      table.insert(story, name)
    end)
  end

  playback:push({ type = "battle_start_sync", battle = "b", units = { { id = 1, hp = 10 } } })
  for step, hp in ipairs(hps) do
    local events = { { kind = "damage", target = 1, hp = hp } }
    playback:push({ type = "battle_turn_result", battle = "b", step = step, events = events })
  end
  playback:push({ type = "battle_end_sync", battle = "b" })
  return playback, story
end

function tests.playback_trails_at_half_to_double_speed()
  for speed, each_ms in pairs({ [1] = 300, [9] = 150, [0] = 600 }) do
    local playback, story = playing(8, { 9, 8 })
    playback.speed = speed
    playback:update(5000)
    playback:update(each_ms - 1)
    expect({ story, playback.state.units[1].hp, playback.busy }, { { 9 }, 9, true })

    playback:update(1)
    playback:update(each_ms)
    expect({ story, playback.state.step, playback.busy }, { { 9, 8, "end", "idle" }, 2, false })
  end
end

function tests.playback_bounds_its_backlog_and_skips()
  local playback, story = playing(2, { 9, 8, 7 })
  expect({ story, playback.backlog }, { { -9 }, 2 })
  playback:skip()
  expect(story, { -9, -8, -7, "end", "idle" })
end

function tests.playback_tells_the_end_before_the_next_start()
  local playback, story = playing(8, { 9, 8 })
  playback:on("start", function(battle)
    table.insert(story, battle.battle)
  end)
  playback:update(0)
  playback:push({ type = "battle_start_sync", battle = "next", units = {} })
  expect({ story, playback.busy, playback.backlog }, { { 9, -8, "end", "next" }, false, 0 })
end

local count = 0
for name, test in pairs(tests) do
  local passed, failure = pcall(test)
  assert(passed, name .. ": " .. tostring(failure))
  count = count + 1
end
print(count .. " passed")
