extends SceneTree
## Frees a client while a login and a request are awaited, and prints how each of them ends.

var _client := TurnstoneClient.new()


func _initialize() -> void:
	_client.make_socket = func(_to: String) -> TurnstoneSocket: return TurnstoneSocket.new()
	root.add_child(_client)
	_ask.call_deferred()
	_client.queue_free.call_deferred()
	print((await _client.login({"name": "Ann"})).error.code)
	quit()


func _ask() -> void:
	print((await _client.requests.stage_list()).error.code)
