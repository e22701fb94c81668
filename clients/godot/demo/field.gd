extends Control
## Draws the playback's state, and animates its events.

signal picked(unit: int)

const UnitView := preload("unit.gd")
const COLUMN_MAX := 3

var _battle: Turnstone.ApiBattle
var _views: Dictionary[int, UnitView] = {}


func _ready() -> void:
	resized.connect(_arrange)


func _draw() -> void:
	var horizon := size.y * 0.2
	draw_rect(Rect2(0, 0, size.x, horizon), Color("1c2a3f"))
	for hill in 7:
		draw_circle(Vector2(size.x * hill / 6, horizon + 70), 100 + hill * 37 % 35, Color("1d3638"))
	draw_rect(Rect2(0, horizon, size.x, size.y - horizon), Color("24423a"))


func show_battle(battle: Turnstone.ApiBattle) -> void:
	for view: UnitView in _views.values():
		view.queue_free()
	_views.clear()
	_battle = battle
	_arrange()


func show_event(event: Turnstone.ApiBattleEvent, seconds: float, skipped: bool) -> void:
	_arrange()
	var view: UnitView = _views.get(event.unit if event.kind == "action" else event.target)
	if skipped or view == null:
		return

	match event.kind:
		"action":
			var aim: UnitView = view if event.targets.is_empty() else _views.get(event.targets[0], view)
			view.lunge(aim.position - view.position, seconds)
			view.announce(event.skill.capitalize(), Color.WHITE)
		"damage":
			view.announce("-%d%s" % [event.amount, "!" if event.crit else ""], Color("ff8a80"))
		"heal":
			view.announce("+%d" % event.amount, Color("6fcf97"))
		"dodge":
			view.announce("Miss", Color.LIGHT_GRAY)


## Marks the unit that is choosing, and lets the player pick among the targets.
func offer(chooser: int, targets: Array[int]) -> void:
	for id in _views:
		_views[id].is_choosing = id == chooser
		_views[id].disabled = id not in targets
		_views[id].focus_mode = FOCUS_ALL if id in targets else FOCUS_NONE
	if not targets.is_empty() and _views.has(targets[0]):
		_views[targets[0]].grab_focus()


func _arrange() -> void:
	if _battle == null:
		return

	var standing := _battle.units.filter(func(unit: Turnstone.ApiUnit) -> bool: return unit.slot > 0)
	for view: UnitView in _views.values():
		view.hide()
	for side in 2:
		var team := standing.filter(func(unit: Turnstone.ApiUnit) -> bool: return unit.side == side)
		for at in team.size():
			var unit: Turnstone.ApiUnit = team[at]
			_place(_view_of(unit), at, team.size())


func _view_of(unit: Turnstone.ApiUnit) -> UnitView:
	if not _views.has(unit.id):
		_views[unit.id] = UnitView.new()
		_views[unit.id].pressed.connect(picked.emit.bind(unit.id))
		add_child(_views[unit.id])

	var view := _views[unit.id]
	view.unit = unit
	view.is_ally = unit.side == _battle.side
	view.statuses.clear()
	for status in _battle.statuses:
		if status.target == unit.id and not status.passive:
			view.statuses.append(status.name)
	view.show()
	return view


func _place(view: UnitView, at: int, count: int) -> void:
	var column := floori(float(at) / COLUMN_MAX)
	var row := at % COLUMN_MAX - (mini(COLUMN_MAX, count - column * COLUMN_MAX) - 1) / 2.0
	var across := (150 + column * 120 + row * 30) * (-1 if view.is_ally else 1)
	view.position = Vector2(size.x / 2 + across, size.y * 0.55 + row * 112) - UnitView.SIZE / 2
