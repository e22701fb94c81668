extends Control
## The ground from above, on which a mouse, a finger, keys or a pad choose a position or a direction.

## The members that the aim adds to a command.
signal aimed(aim: Dictionary)
signal cancelled

const GOLD := Color("f2c94c")
const MARGIN_M := 1.5
const STEP_M := 0.5
# The server must agree that a point at the edge of the range is within it.
const SLACK_M := 0.01

var _skill: Turnstone.ApiPromptSkill
var _battle: Turnstone.ApiBattle
# These are in metres.
var _origin := Vector2.ZERO
var _cursor := Vector2.ZERO
var _squares: Array[Vector2] = []
var _shown := Rect2()


func _init() -> void:
	hide()
	focus_mode = FOCUS_ALL
	set_anchors_preset(PRESET_FULL_RECT)


func _draw() -> void:
	if _skill == null:
		return

	draw_rect(Rect2(Vector2.ZERO, size), Color("1d3638"))
	if _squares.is_empty() and _reach() != INF:
		draw_circle(_to_screen() * _origin, _reach() * _zoom(), Color(GOLD, 0.1))
	for square in _squares:
		draw_circle(_to_screen() * square, 0.4 * _zoom(), Color(GOLD, 0.2))
	for unit in _battle.units:
		if unit.alive and unit.slot > 0:
			var at := _to_screen() * Vector2(unit.x, unit.y)
			draw_circle(at, 9, Color("6fcf97") if unit.side == _battle.side else Color("eb5757"))
			var font := get_theme_default_font()
			draw_string(font, at + Vector2(-60, 24), unit.name, HORIZONTAL_ALIGNMENT_CENTER, 120, 13)
	draw_line(_to_screen() * _origin, _to_screen() * _cursor, GOLD, 1, true)
	draw_circle(_to_screen() * _cursor, 14, GOLD, false, 3, true)


func _gui_input(event: InputEvent) -> void:
	var mouse := event as InputEventMouse
	var click := event as InputEventMouseButton
	if mouse != null:
		_move(_to_screen().affine_inverse() * mouse.position)
	if event.is_action_pressed("ui_accept") or (
		click != null and click.pressed and click.button_index == MOUSE_BUTTON_LEFT
	):
		accept_event()
		var degrees := rad_to_deg(_origin.angle_to_point(_cursor))
		aimed.emit({"position": _cursor} if _skill.aim == "position" else {"direction": degrees})
	elif event.is_action_pressed("ui_cancel"):
		accept_event()
		cancelled.emit()

	var ways: Dictionary[String, Vector2] = {
		"ui_left": Vector2.LEFT, "ui_right": Vector2.RIGHT, "ui_up": Vector2.UP, "ui_down": Vector2.DOWN,
	}
	for action in ways:
		if event.is_action_pressed(action, true):
			accept_event()
			_step(ways[action])


## Shows the ground, with the cursor on the nearest enemy or as near as the skill allows.
func open(battle: Turnstone.ApiBattle, chooser: int, skill: Turnstone.ApiPromptSkill) -> void:
	_battle = battle
	_skill = skill
	_squares.clear()
	if skill.position != null:
		for square in skill.position.squares:
			_squares.append(Vector2(square.x, square.y))

	var enemies: Array[Vector2] = []
	var points := _squares.duplicate()
	for unit in battle.units:
		var at := Vector2(unit.x, unit.y)
		points.append(at)
		if unit.id == chooser:
			_origin = at
		elif unit.alive and unit.side != battle.side:
			enemies.append(at)
	_shown = Rect2(_origin, Vector2.ZERO)
	for point: Vector2 in points:
		_shown = _shown.expand(point)
	_shown = _shown.grow(MARGIN_M)

	_move(_nearest(enemies, _origin))
	show()
	move_to_front()
	grab_focus()


static func _nearest(points: Array[Vector2], to: Vector2) -> Vector2:
	var best := to if points.is_empty() else points[0]
	for point in points:
		best = point if point.distance_to(to) < best.distance_to(to) else best
	return best


func _reach() -> float:
	var is_limited := _skill.position != null and _skill.position.has("range")
	return maxf(0, _skill.position.range - SLACK_M) if is_limited else INF


func _zoom() -> float:
	return minf(size.x / _shown.size.x, size.y / _shown.size.y)


func _to_screen() -> Transform2D:
	return Transform2D(0, Vector2.ONE * _zoom(), 0, size / 2 - _shown.get_center() * _zoom())


func _step(way: Vector2) -> void:
	if _squares.is_empty():
		_move(_cursor + way * STEP_M)
		return

	var ahead: Array[Vector2] = []
	for square in _squares:
		if (square - _cursor).dot(way) > SLACK_M:
			ahead.append(square)
	_move(_nearest(ahead, _cursor))


func _move(to: Vector2) -> void:
	_cursor = _nearest(_squares, to)
	if _squares.is_empty() and _skill.position != null:
		var corner := Vector2(_skill.position.width, _skill.position.height) / 2
		_cursor = _origin + (to.clamp(-corner, corner) - _origin).limit_length(_reach())
	queue_redraw()
