extends Button
## One unit on the field. It is a button, so that a mouse, a finger, keys and a pad can all aim.

const SIZE := Vector2(132, 104)
const CENTRE := Vector2(66, 42)
const RADIUS := 24.0
const GOLD := Color("f2c94c")
const INK := Color("10151f")

var unit: Turnstone.ApiUnit
var is_ally := false
var is_choosing := false
var statuses: PackedStringArray = []

var _shown_hp := -1.0
var _lunge := Vector2.ZERO


func _init() -> void:
	flat = true
	disabled = true
	size = SIZE
	add_theme_stylebox_override("focus", StyleBoxEmpty.new())


func _process(delta: float) -> void:
	_shown_hp = unit.hp if _shown_hp < 0 else move_toward(_shown_hp, unit.hp, unit.max_hp * delta)
	queue_redraw()


func _draw() -> void:
	var centre := CENTRE + _lunge
	var hue := (0.5 if is_ally else 0.9) + unit.unit.hash() % 7 * 0.03
	var colour := Color.from_hsv(hue, 0.5, 0.85) if unit.alive else Color("39414f")

	draw_set_transform(centre + Vector2(0, RADIUS), 0, Vector2(1, 0.25))
	draw_circle(Vector2.ZERO, RADIUS, Color(0, 0, 0, 0.3))
	draw_set_transform(Vector2.ZERO)
	draw_circle(centre, RADIUS, colour, true, -1, true)
	if is_choosing or not disabled:
		var width := 4.0 if is_choosing or has_focus() or is_hovered() else 1.0
		draw_circle(centre, RADIUS + 5, Color.WHITE if is_choosing else GOLD, false, width, true)
	_write(unit.name.left(1), Vector2(0, CENTRE.y + 9) + _lunge, 26, INK)

	var bar := Rect2(26, 77, 80, 7)
	draw_rect(bar.grow(1), INK)
	bar.size.x *= clampf(_shown_hp / maxf(unit.max_hp, 1), 0, 1)
	draw_rect(bar, Color("6fcf97") if is_ally else Color("eb5757"))
	var caption := "%s  %d" % [unit.name, ceili(unit.hp)]
	_write(caption, Vector2(0, 100), 13, Color.WHITE if unit.alive else Color.GRAY)
	_write(", ".join(statuses), Vector2(0, 10), 11, GOLD)


func lunge(towards: Vector2, seconds: float) -> void:
	var tween := create_tween().set_trans(Tween.TRANS_QUAD)
	tween.tween_property(self, "_lunge", towards.limit_length(40), seconds / 2)
	tween.tween_property(self, "_lunge", Vector2.ZERO, seconds / 2)


## Lets a word or a number rise from the unit.
func announce(words: String, colour: Color) -> void:
	var label := Label.new()
	label.text = words
	label.size.x = SIZE.x
	label.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	label.position.y = 12
	label.z_index = 1
	label.label_settings = LabelSettings.new()
	label.label_settings.font_size = 20
	label.label_settings.font_color = colour
	label.label_settings.outline_size = 6
	label.label_settings.outline_color = INK
	add_child(label)

	var tween := label.create_tween()
	tween.tween_property(label, "position:y", -10.0, 0.7)
	tween.tween_property(label, "modulate:a", 0.0, 0.2)
	tween.tween_callback(label.queue_free)


func _write(words: String, at: Vector2, points: int, colour: Color) -> void:
	var font := get_theme_default_font()
	draw_string(font, at, words, HORIZONTAL_ALIGNMENT_CENTER, SIZE.x, points, colour)
