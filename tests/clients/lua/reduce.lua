-- Usage: reduce.lua FILE
--
-- Feeds the file's messages, one a line, to the reducer. At each decision it prints the battle.
local json = require("dkjson")
local state = require("turnstone.state")

local known = state.empty()
for line in io.lines(arg[1]) do
  local message = json.decode(line)
  state.reduce(known, message, 0)
  if message.type == "battle_prompt" and #message.units > 0 then
    print(json.encode(known.battle))
  end
end
