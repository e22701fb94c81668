extends SceneTree
## Usage: teammate.gd -- ADDRESS NAME
##
## Prints its player's id, accepts an invitation, and makes basic attacks. At the battle's end it
## prints the outcome and the state that its reducer has arrived at, as JSON.

var _client := TurnstoneClient.new()
var _battle: Turnstone.ApiBattle


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	_client.address = arguments[0]
	_client.retry_max = 0.25
	_client.party_invite_recv.connect(_on_invited)
	_client.battle_start_sync.connect(_on_started.unbind(1))
	_client.battle_prompt.connect(_on_prompt)
	root.add_child(_client)

	var login := await _client.login({"name": arguments[1]})
	await _client.requests.zone_enter("town")
	print(login.player.id)

	var result: Turnstone.ApiBattleEndSync = await _client.battle_end_sync
	print(JSON.stringify({"outcome": result.outcome, "battle": _battle.data}))
	quit()


func _on_invited(invitation: Turnstone.ApiPartyInviteRecv) -> void:
	_client.requests.party_accept_send(invitation.from.id)


func _on_started() -> void:
	_battle = _client.state.battle


func _on_prompt(prompt: Turnstone.ApiBattlePrompt) -> void:
	for asked in prompt.units:
		var basic := asked.skills[0]
		if asked.chosen == null:
			_client.act([{"unit": asked.unit, "skill": basic.skill, "target": basic.targets[0]}])
