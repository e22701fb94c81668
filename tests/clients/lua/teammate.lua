-- Usage: teammate.lua ADDRESS NAME
--
-- Prints its player's id, accepts an invitation, and makes basic attacks. At the battle's end it
-- prints the outcome and the state that its reducer has arrived at, as JSON.
local json = require("dkjson")
local socket = require("socket")
local turnstone = require("turnstone")

local FRAME_MS = 5
local LIFETIME_MS = 120000

local client = turnstone.client({
  address = arg[1],
  sockets = turnstone.luasocket(socket),
  json = json,
  retry_max_ms = 250,
})
local battle

client:on("error", function(failure)
  error(failure.message)
end)

client:on("party_invite_recv", function(invitation)
  client:request("party_accept_send", { player = invitation.from.id })
end)

client:on("battle_start_sync", function()
  battle = client.state.battle
end)

client:on("battle_prompt", function(prompt)
  for _, asked in ipairs(prompt.units) do
    local basic = asked.skills[1]
    if not asked.chosen then
      client:act({ { unit = asked.unit, skill = basic.skill, target = basic.targets[1] } })
    end
  end
end)

client:on("battle_end_sync", function(result)
  print(json.encode({ outcome = result.outcome, battle = battle }))
  client:close()
end)

client:login({ name = arg[2] }, function(_, failure)
  assert(not failure, failure and failure.message)
end)
client:request("zone_enter", { zone = "town" }, function()
  print(client.state.player.id)
  io.stdout:flush()
end)

while client.status ~= "closed" do
  assert(client.now_ms < LIFETIME_MS, "the battle never ended")
  socket.sleep(FRAME_MS / 1000)
  client:update(FRAME_MS)
end
