class_name TurnstoneState
extends RefCounted
## What a client knows, kept up from the server's messages. Read it; the client changes it.

## Who is logged in.
var player: Turnstone.ApiPlayer
var party: Turnstone.ApiParty
## The matchmaking queue that the player waits in, or "".
var queue := ""
## The battle being fought or watched, as last received.
var battle: Turnstone.ApiBattle
## The open prompt.
var prompt: Turnstone.ApiBattlePrompt
## When it closes, in milliseconds by the client's clock. See [method TurnstoneClient.time_left].
var deadline := 0.0
## The players who have answered it.
var ready: Array[String] = []
## How the last battle ended.
var result: Turnstone.ApiBattleEndSync


## Changes a battle's state by one event, of any kind, known or not.
static func apply_event(state: Dictionary, event: Dictionary) -> void:
	if event.has("hp"):
		for unit: Dictionary in state.units:
			if unit.id == event.get("target"):
				unit["hp"] = event.hp

	var patch: Dictionary = event.get("set", {})
	if not event.has("list"):
		_merge(state, patch)
		return

	var entries: Array = state.get_or_add(event.list, [])
	var at := 0
	while at < entries.size() and entries[at]["id"] < event.id:
		at += 1
	if at == entries.size() or entries[at]["id"] != event.id:
		entries.insert(at, {"id": event.id})

	var entry: Dictionary = entries[at]
	if event.get("remove", false):
		entries.remove_at(at)
	else:
		_merge(entry, patch)


## The battle that a `battle_start_sync` describes, as a state of its own.
static func battle_of(message: Dictionary) -> Turnstone.ApiBattle:
	var members := message.duplicate(true)
	members.erase("type")
	return Turnstone.ApiBattle.new(members)


# The patch is copied, so that changing a state never changes the messages that it came from.
static func _merge(into: Dictionary, patch: Dictionary) -> void:
	var members := patch.duplicate(true)
	if members.has("values") and into.has("values"):
		var old_values: Dictionary = into["values"]
		var new_values: Dictionary = members["values"]
		members["values"] = old_values.merged(new_values, true)
	into.merge(members, true)


## Forgets everything.
func clear() -> void:
	player = null
	party = null
	queue = ""
	deadline = 0.0
	result = null
	_enter(null)


## Changes the state by one message from the server.
func reduce(message: Dictionary, now_ms: float) -> void:
	var is_this_battle: bool = battle != null and message.get("battle") == battle.battle
	match message.type:
		"party_sync":
			party = Turnstone.ApiPartySync.new(message).party
		"party_disband":
			party = null
		"match_sync":
			queue = message.queue if message.state == "queued" else ""
		"battle_start_sync":
			_enter(battle_of(message))
			result = null
		"battle_prompt":
			prompt = Turnstone.ApiBattlePrompt.new(message)
			deadline = now_ms + prompt.time_left_ms
			ready = []
		"battle_ready" when _is_about_prompt(message):
			ready = Turnstone.ApiBattleReady.new(message).players
		"battle_presence" when is_this_battle:
			for fighter in battle.players:
				if fighter.id == message.player:
					fighter.data["presence"] = message.presence
		"battle_turn_result" when is_this_battle:
			for event: Dictionary in message.events:
				apply_event(battle.data, event)
			battle.data["step"] = message.step
			_enter(battle)
		"battle_end_sync", "battle_watch_end":
			if is_this_battle:
				_enter(null)
			if message.type == "battle_end_sync":
				result = Turnstone.ApiBattleEndSync.new(message)


## Takes the reply to a ping. One that has waited in the socket overstates the time that is left,
## so the deadline is not put off past `latest_ms`.
func correct_deadline(reply: Dictionary, now_ms: float, latest_ms: float) -> void:
	if _is_about_prompt(reply):
		var left_ms: float = reply.time_left_ms
		deadline = minf(latest_ms, now_ms + left_ms)


## Shows the commands of a `battle_action_send` as `chosen`, if they answer the open prompt.
func mark_chosen(request: Dictionary) -> void:
	if not _is_about_prompt(request):
		return

	for action: Dictionary in request.actions:
		for asked in prompt.units:
			if asked.unit == action.get("unit"):
				var choice := action.duplicate(true)
				choice.erase("unit")
				asked.data["chosen"] = choice


func _is_about_prompt(message: Dictionary) -> bool:
	var named := [message.get("battle"), message.get("prompt")]
	return prompt != null and named == [prompt.battle, prompt.prompt]


func _enter(next: Turnstone.ApiBattle) -> void:
	battle = next
	prompt = null
	ready = []
