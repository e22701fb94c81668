class_name TurnstoneClock
extends RefCounted
## Milliseconds that never run backwards and that, unlike Godot's ticks, go on while a phone sleeps.

const _SLEEP_MIN_MS := 1000.0

var _slept_ms := 0.0
var _calendar_lead_ms := INF


func now_ms() -> float:
	var ticks := float(Time.get_ticks_msec())
	var lead := Time.get_unix_time_from_system() * 1000.0 - ticks
	if lead - _calendar_lead_ms > _SLEEP_MIN_MS:
		_slept_ms += lead - _calendar_lead_ms
	_calendar_lead_ms = lead
	return ticks + _slept_ms


## From 0 to 1. It varies the waits before reconnecting, and leaves the game's own seed alone.
func random() -> float:
	return RandomNumberGenerator.new().randf()
