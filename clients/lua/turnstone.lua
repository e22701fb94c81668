-- A client for the Turnstone battle server. The socket and the JSON codec are handed in, and
-- nothing happens outside the calls that the game makes.

local state = require("turnstone.state")

return {
  client = require("turnstone.client").new,
  playback = require("turnstone.playback").new,
  luasocket = require("turnstone.luasocket"),
  empty_state = state.empty,
  reduce = state.reduce,
  apply_event = state.apply_event,
}
