extends Control
## Logs in as a guest, offers the stages, and plays a battle. For another server than the one that
## the Client node names, run `godot -- ADDRESS`.

const Field := preload("field.gd")
const Ground := preload("ground.gd")

# The unit that is choosing, and as much of its command as has been chosen.
var _unit := 0
var _chosen := {}

@onready var _client: TurnstoneClient = $Client
@onready var _playback: TurnstonePlayback = $Playback
@onready var _field: Field = %Field
@onready var _ground: Ground = %Ground
@onready var _title: Label = %Title
@onready var _status: Label = %Status
@onready var _question: Label = %Question
@onready var _choices: Container = %Choices


func _ready() -> void:
	for address in OS.get_cmdline_user_args():
		_client.address = address

	_client.status_changed.connect(_on_status_changed)
	_client.battle_prompt.connect(_ask_for_command.unbind(1))
	_client.battle_turn_result.connect(_ask.bind("").unbind(1))
	_playback.started.connect(_field.show_battle)
	_playback.event_shown.connect(_field.show_event)
	_playback.idle.connect(_ask_for_command)
	_playback.ended.connect(_on_ended)
	_field.picked.connect(func(target: int) -> void: _command({"target": target}))
	_ground.aimed.connect(_command)
	_ground.cancelled.connect(_ask_for_command)
	_log_in()


func _process(_delta: float) -> void:
	if _playback.state != null:
		_title.text = "%s · Round %d" % [_playback.state.stage.capitalize(), _playback.state.round]
	if _client.status == TurnstoneClient.Status.ONLINE:
		var has_prompt := _client.state.prompt != null
		_status.text = "%d s" % ceili(_client.time_left()) if has_prompt else "Online"


func _on_status_changed(status: TurnstoneClient.Status, reason: String) -> void:
	_status.text = "Offline" if status == TurnstoneClient.Status.CLOSED else "Connecting…"
	if status == TurnstoneClient.Status.CLOSED:
		_ask("Not connected: %s." % reason)
		_add_choice("Try again", _log_in).grab_focus()


func _log_in() -> void:
	_ask("")
	var reply := await _client.login({"name": "Guest"})
	if reply.error == null:
		_offer_stages("Choose a battle.")


func _offer_stages(question: String) -> void:
	var reply := await _client.requests.stage_list()
	if reply.error != null:
		_ask(reply.error.message)
		_add_choice("Try again", _offer_stages.bind(question)).grab_focus()
		return

	_ask(question)
	for stage in reply.stages:
		var button := _add_choice(stage.name, _start.bind(stage.id))
		if button.get_index() == 0:
			button.grab_focus()


func _start(stage: String) -> void:
	_ask("")
	var reply := await _client.requests.battle_start_send(stage)
	if reply.error != null:
		_offer_stages(reply.error.message)


func _on_ended(message: Dictionary) -> void:
	var result := Turnstone.ApiBattleEndSync.new(message)
	_client.requests.battle_ack(result.battle)
	_offer_stages("%s! You earn %d gold." % [result.outcome.capitalize(), result.rewards.gold])


# The demo waits for its animations. The prompt's clock does not, so a game might ask sooner.
func _ask_for_command() -> void:
	if _client.state.prompt == null or _playback.busy:
		return

	_ask("Waiting for the others…")
	for asked in _client.state.prompt.units:
		if asked.chosen == null:
			_unit = asked.unit
			_chosen = {}
			if asked.pick != null:
				_offer_picks(asked.pick)
			else:
				_offer_skills(asked)
			return


func _offer_skills(asked: Turnstone.ApiPromptUnit) -> void:
	for unit in _client.state.battle.units:
		if unit.id == _unit:
			_ask("%s: choose a skill, then a target." % unit.name)

	_field.offer(_unit, [])
	var group := ButtonGroup.new()
	for skill in asked.skills:
		var button := _add_choice(skill.name, _aim.bind(skill))
		button.disabled = skill.has("disabled")
		button.tooltip_text = skill.disabled.capitalize()
		button.toggle_mode = true
		button.button_group = group
		if button.disabled or group.get_pressed_button() != null:
			continue
		if skill.aim == "unit":
			button.button_pressed = true
			_aim(skill)
		elif get_viewport().gui_get_focus_owner() == null:
			button.grab_focus()


func _aim(skill: Turnstone.ApiPromptSkill) -> void:
	_chosen = {"skill": skill.skill}
	if skill.has("instance"):
		_chosen["instance"] = skill.instance
	_ground.hide()
	match skill.aim:
		"unit":
			_field.offer(_unit, skill.targets)
		"position", "direction":
			_field.offer(_unit, [])
			_ground.open(_client.state.battle, _unit, skill)
		"option":
			_offer_options(skill)
		_:
			_command({})


func _offer_options(skill: Turnstone.ApiPromptSkill) -> void:
	_ask("%s: choose how." % skill.name)
	for option in skill.options:
		var button := _add_choice(option.capitalize(), _command.bind({"option": option}))
		if button.get_index() == 0:
			button.grab_focus()
	_add_choice("Back", _ask_for_command)


func _offer_picks(pick: Turnstone.ApiPromptPick) -> void:
	var span := "%d to %d" % [pick.at_least, pick.count]
	_ask("%s Pick %s." % [pick.text, str(pick.count) if pick.at_least == pick.count else span])
	var picks: Array[int] = []
	var done := _add_choice("Done", _command.bind({"picks": picks}))
	var toggle := func(place: int) -> void:
		if place in picks:
			picks.erase(place)
		else:
			picks.append(place)
		done.disabled = picks.size() < pick.at_least or picks.size() > pick.count
		if picks.size() == pick.count:
			done.grab_focus()

	done.disabled = pick.at_least > 0
	done.grab_focus()
	var candidates := pick.from
	for place in candidates.size():
		var button := _add_choice(_name_of(candidates[place]), toggle.bind(place))
		button.toggle_mode = true
		if place == 0:
			button.grab_focus()
	done.move_to_front()


func _name_of(candidate: Turnstone.ApiCandidate) -> String:
	if candidate.has("name"):
		return candidate.name
	if candidate.has("position"):
		return "%.1f, %.1f" % [candidate.position.x, candidate.position.y]

	var words: PackedStringArray = []
	for member: String in candidate.data:
		words.append("%s %s" % [member.capitalize(), candidate.data[member]])
	return ", ".join(words)


func _command(aim: Dictionary) -> void:
	_ask("")
	var reply := await _client.act([aim.merged(_chosen).merged({"unit": _unit})])
	_ask_for_command()
	if reply.error != null and _client.state.prompt != null:
		_question.text = reply.error.message


func _ask(question: String) -> void:
	_question.text = question
	_field.offer(0, [])
	_ground.hide()
	for button in _choices.get_children():
		_choices.remove_child(button)
		button.queue_free()


func _add_choice(words: String, action: Callable) -> Button:
	var button := Button.new()
	button.text = words
	button.pressed.connect(action, CONNECT_DEFERRED)
	_choices.add_child(button)
	return button
