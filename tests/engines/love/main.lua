-- Usage: love FOLDER ADDRESS NAME
--
-- What tests/clients/lua/teammate.lua does, as a LÖVE game with LÖVE's own sockets and frames.
-- luacheck: globals love
local json = require("dkjson")
local turnstone = require("turnstone")

local client, battle

local function attack(prompt)
  for _, asked in ipairs(prompt.units) do
    local basic = asked.skills[1]
    if not asked.chosen then
      client:act({ { unit = asked.unit, skill = basic.skill, target = basic.targets[1] } })
    end
  end
end

function love.load(arguments)
  io.stdout:setvbuf("line")
  client = turnstone.client({
    address = arguments[1],
    sockets = turnstone.luasocket(require("socket")),
    json = json,
    retry_max_ms = 250,
  })

  client:on("error", function(failure)
    error(failure.message)
  end)
  client:on("party_invite_recv", function(invitation)
    client:request("party_accept_send", { player = invitation.from.id })
  end)
  client:on("battle_start_sync", function()
    battle = client.state.battle
  end)
  client:on("battle_prompt", attack)
  client:on("battle_end_sync", function(result)
    print(json.encode({ outcome = result.outcome, battle = battle }))
    love.event.quit()
  end)

  client:login({ name = arguments[2] })
  client:request("zone_enter", { zone = "town" }, function()
    print(client.state.player.id)
  end)
end

function love.update(seconds)
  client:update(seconds * 1000)
end
