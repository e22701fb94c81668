extends RefCounted
## What the server has accepted and may forget, which the client must then set up again.

## The battle being watched, or "".
var watched := ""

var _zone := ""
var _left_channels := {}
# The battle and the prompt that the commands answer.
var _answered := []
var _commands_by_unit := {}


## Notes an accepted request.
func remember(request: Dictionary) -> void:
	match request.type:
		"zone_enter", "zone_leave":
			_zone = request.zone if request.type == "zone_enter" else ""
		"chat_listen" when request.on:
			_left_channels.erase(request.channel)
		"chat_listen":
			_left_channels[request.channel] = true
		"battle_watch", "battle_unwatch":
			watched = request.battle if request.type == "battle_watch" else ""
		"battle_action_send":
			if _answered != [request.battle, request.prompt]:
				_answered = [request.battle, request.prompt]
				_commands_by_unit.clear()
			for action: Dictionary in request.actions:
				_commands_by_unit[action.unit] = action


## The requests that follow a login, but for the return to the watched battle.
func requests() -> Array[Dictionary]:
	var list: Array[Dictionary] = []
	for channel: String in _left_channels:
		list.append({"type": "chat_listen", "channel": channel, "on": false})
	if not _zone.is_empty():
		list.append({"type": "zone_enter", "zone": _zone})
	return list


## The accepted commands that a prompt lacks, as it does when a restarted server asks it again.
func forgotten_by(prompt: Turnstone.ApiBattlePrompt) -> Array:
	var actions := []
	if _answered == [prompt.battle, prompt.prompt]:
		for asked in prompt.units:
			if asked.chosen == null and _commands_by_unit.has(asked.unit):
				actions.append(_commands_by_unit[asked.unit])
	return actions
