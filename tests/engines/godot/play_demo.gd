extends SceneTree
## Usage: play_demo.gd -- ADDRESS
##
## Presses whatever has the focus in the demo until it tells of a battle's end, and prints that.

var _question: Label


func _initialize() -> void:
	var scene: PackedScene = load("res://demo/demo.tscn")
	var demo := scene.instantiate()
	root.add_child(demo)
	_question = demo.get_node("%Question")
	Engine.time_scale = 20


func _process(_delta: float) -> bool:
	if _question.text.contains("gold"):
		print(_question.text)
		return true

	for is_down: bool in [true, false]:
		var press := InputEventAction.new()
		press.action = "ui_accept"
		press.pressed = is_down
		root.push_input(press)
	return false
