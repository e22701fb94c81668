class_name TurnstonePlayback
extends Node
## Shows a battle at the pace of its animations, so that the displayed state trails the received one.

## Draw the battle afresh: it has begun, or been resumed.
signal started(battle: Turnstone.ApiBattle)
## Animate the event, which is already in [member state]. If it is skipped, only redraw.
signal event_shown(event: Turnstone.ApiBattleEvent, seconds: float, skipped: bool)
## All that was received has been shown.
signal idle
## Its argument is the `battle_end_sync` or the `battle_watch_end`.
signal ended(message: Dictionary)

const SPEED_MIN := 0.5
const SPEED_MAX := 2.0

# Less than this is what rounding leaves of a wait that is over.
const _INSTANT := 1e-9

## Whose battles to show. Without one, call [method push].
@export var client: TurnstoneClient:
	set(next):
		if is_instance_valid(client):
			client.message_received.disconnect(push)
		client = next
		if client != null:
			client.message_received.connect(push)
## Values outside the range are brought within it.
@export_range(SPEED_MIN, SPEED_MAX) var speed := 1.0:
	set(next):
		speed = clampf(next, SPEED_MIN, SPEED_MAX)
## How many seconds an event of each kind takes at normal speed. Other kinds take none.
@export var durations: Dictionary[String, float] = {"action": 0.4, "damage": 0.3, "heal": 0.3}
## How many results may wait. Older ones are skipped.
@export_range(0, 64, 1, "or_greater") var max_backlog := 8

## If it is set, it takes an event and returns its seconds, in place of [member durations].
var duration: Callable
## The battle as far as it has been shown.
var state: Turnstone.ApiBattle
## Whether something is being shown, or waits to be.
var busy := false
## How many results have not been shown to their end.
var backlog := 0

var _queue: Array[Dictionary] = []
var _next_event := 0
var _wait := 0.0


func _process(delta: float) -> void:
	update(delta)


## Takes any message from the server, and ignores those that are not for showing. A start first
## skips through all that waits, so that the last battle's [signal ended] is never lost.
func push(message: Dictionary) -> void:
	match message.type:
		"battle_start_sync":
			_catch_up()
			state = TurnstoneState.battle_of(message)
			busy = false
			started.emit(state)
		"battle_end_sync", "battle_watch_end":
			_queue.append(message)
			busy = true
		"battle_turn_result" when state != null and message.battle == state.battle:
			_queue.append(message)
			busy = true
			backlog += 1
			while backlog > max_backlog:
				_show_next(true)


## Lets time pass. In the scene tree, it is called every frame.
func update(seconds: float) -> void:
	if _wait > _INSTANT:
		_wait -= seconds * speed
	while _wait <= _INSTANT and not _queue.is_empty():
		_show_next(false)

	if _wait <= _INSTANT and busy:
		_wait = 0.0
		busy = false
		idle.emit()


## Catches up with all that was received, at once.
func skip() -> void:
	_catch_up()
	update(0.0)


func _catch_up() -> void:
	while not _queue.is_empty():
		_show_next(true)
	_wait = 0.0


func _show_next(skipped: bool) -> void:
	var message := _queue[0]
	if message.type != "battle_turn_result":
		_queue.remove_at(0)
		ended.emit(message)
		return

	var events: Array = message.events
	var at := _next_event
	_next_event += 1
	if _next_event >= events.size():
		_queue.remove_at(0)
		_next_event = 0
		backlog -= 1
		state.data["step"] = message.step
	if at < events.size():
		var members: Dictionary = events[at]
		var event := Turnstone.ApiBattleEvent.new(members)
		var seconds := 0.0 if skipped else _seconds_of(event)
		TurnstoneState.apply_event(state.data, members)
		_wait += seconds
		event_shown.emit(event, seconds / speed, skipped)


func _seconds_of(event: Turnstone.ApiBattleEvent) -> float:
	return duration.call(event) if duration.is_valid() else durations.get(event.kind, 0.0)
