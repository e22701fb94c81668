extends SceneTree
## Gives the demo one prompt of each kind, presses keys and clicks, and prints each command that it
## sends.

const Json := preload("res://addons/turnstone/json.gd")
const GROUND := {"x": 0, "y": 0, "range": 3, "width": 100, "height": 100}
const SQUARES := {"squares": [{"x": 1, "y": 0}, {"x": 1, "y": 1}, {"x": 0, "y": 1}]}


class Server extends TurnstoneSocket:
	var waiting: Array[Dictionary] = []

	func open(_address: String) -> void:
		opened.emit.call_deferred()

	func poll() -> void:
		while not waiting.is_empty():
			text_received.emit(Json.stringify(waiting.pop_front()))

	func send(text: String) -> void:
		var request: Dictionary = Json.parse(text)
		if request.type == "battle_action_send":
			print(JSON.stringify(request.actions[0]))
		waiting.append({"type": "ok", "id": request.id})


var _server := Server.new()
var _prompt := 0


func _initialize() -> void:
	var scene: PackedScene = load("res://demo/demo.tscn")
	var demo := scene.instantiate()
	var client: TurnstoneClient = demo.get_node("Client")
	client.make_socket = func(_to: String) -> TurnstoneSocket: return _server
	root.add_child(demo)
	await _settle()

	var unit := {"slot": 1, "alive": true, "y": 0}
	var units := [unit.merged({"id": 1, "side": 0, "x": 0}), unit.merged({"id": 2, "side": 1, "x": 4})]
	_server.waiting.append({"type": "battle_start_sync", "battle": "b", "side": 0, "units": units})
	var point := _skill({"aim": "position", "position": GROUND})
	await _answer(point, "accept left cancel accept left left accept")
	await _answer(_skill({"aim": "position", "position": GROUND.merged(SQUARES)}), "accept down accept")
	await _answer(_skill({"aim": "option", "options": ["red", "blue"]}), "accept right accept")
	var pick := {"at_least": 2, "count": 2, "from": [{"name": "Fox"}, {"side": 1}, {"seat": 0}]}
	await _answer({"skills": [], "pick": pick}, "accept right right accept accept")

	await _answer(_skill({"aim": "direction"}), "accept")
	var ground: Control = demo.get_node("%Ground")
	var click := InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_LEFT
	click.pressed = true
	click.position = ground.global_position + Vector2(1, ground.size.y / 2)
	root.push_input(click, true)
	quit()


func _skill(members: Dictionary) -> Dictionary:
	return {"skills": [members.merged({"skill": "s", "name": "S"})]}


func _settle() -> void:
	for _frame in 4:
		await process_frame


func _answer(asked: Dictionary, keys: String) -> void:
	_prompt += 1
	var units := [asked.merged({"unit": 1})]
	_server.waiting.append({"type": "battle_prompt", "battle": "b", "prompt": _prompt, "units": units})
	await _settle()
	for key in keys.split(" "):
		for is_down: bool in [true, false]:
			var press := InputEventAction.new()
			press.action = "ui_" + key
			press.pressed = is_down
			root.push_input(press)
		await _settle()
