extends RefCounted
## Keeps one connection alive: heartbeats, backoff, and following a move to another node.

signal opened
signal received(message: Dictionary)
## The link is idle until [method retry] or [method dial].
signal lost(cause: String)

const Compact := preload("compact.gd")
const Json := preload("json.gd")

## Pings carry this id, which no other request has.
const HEARTBEAT_ID := 0

# Nodes that disagree could otherwise pass a client back and forth at full speed.
const _QUICK_MOVES_MAX := 4
const _PROBE_MS := 3000.0
# A longer pause between two updates was time in the background.
const _AWAY_MS := 2500.0

## When the game was suspended, for as long as what is read may have waited in the socket; or INF.
var away_since := INF

# The client is the link's owner, and holds its settings.
var _client: TurnstoneClient
var _socket: TurnstoneSocket
var _decoder: Compact
var _address := ""
# When to dial; or, while there is a socket, to judge the last ping and send the next.
var _due_at := INF
var _heard := false
# Infinite unless the socket is open.
var _awake_at := INF
var _unanswered_pings := 0
var _failures := 0
# Since a connection last lasted a heartbeat.
var _moves := 0


func _init(client: TurnstoneClient) -> void:
	_client = client


func update() -> void:
	if _awake_at != INF:
		_notice_absence()

	# The local keeps the socket alive, should a listener close it.
	var socket := _socket
	if socket != null:
		socket.poll()
	if _client.clock.now_ms() < _due_at:
		return

	# Silence is judged by an unanswered ping, not by the time passed, since a suspended game
	# gets no frames.
	if _socket == null:
		dial(_address)
	elif _heard:
		_moves = 0
		_ping(_client.heartbeat * 1000)
	else:
		_lose("the server does not answer")


## Connects now, giving up any connection that it has.
func dial(address: String = _client.address) -> void:
	close()
	_address = address
	_heard = false
	_wait(_client.heartbeat * 1000)
	_decoder = Compact.new()
	_socket = _client.make_socket.call(address)
	var listeners := _listeners()
	for event in listeners:
		event.connect(listeners[event])
	_socket.open(address)


## Connects after a wait that grows with each failure. It is partly random, so that a restarted
## server's players do not all return at once.
func retry(address: String = _client.address) -> void:
	var longest := minf(_client.retry_max, _client.retry_min * pow(2, _failures))
	_failures += 1
	close()
	_address = address
	_wait(longest * 1000 * (1 + _client.clock.random()) / 2)


## Connects to the node that a `moved` names. If that fails, [method retry] goes back to the
## client's address.
func follow(goodbye: Turnstone.ApiGoodbye) -> void:
	var home := _client.address
	var address := goodbye.web if TurnstoneSocket.is_web(home) else goodbye.tcp
	if address.is_empty():
		address = home
	elif not address.contains("://"):
		var parts := RegEx.create_from_string(r"^(\w+://)?[^/]*(.*)").search(home)
		address = parts.get_string(1) + address + parts.get_string(2)

	_moves += 1
	if _moves <= _QUICK_MOVES_MAX:
		dial(address)
	else:
		retry(address)


## Pings now, and gives the connection up unless the server answers soon.
func probe() -> void:
	_ping(_PROBE_MS)


## Notes the reply to a ping. Returns whether it has ended [member away_since].
func catch_up() -> bool:
	_unanswered_pings -= 1
	if _unanswered_pings > 0 or away_since == INF:
		return false
	away_since = INF
	return true


## Notes that the connection has proved good, so that the next retry is a quick one.
func succeed() -> void:
	_failures = 0


func send(message: Dictionary) -> void:
	if _socket != null:
		_socket.send(Json.stringify(message))


func close() -> void:
	_due_at = INF
	_awake_at = INF
	away_since = INF
	_unanswered_pings = 0
	if _socket != null:
		var listeners := _listeners()
		for event in listeners:
			event.disconnect(listeners[event])
		_socket.close()
		_socket = null


func _listeners() -> Dictionary[Signal, Callable]:
	return {
		_socket.opened: _on_opened,
		_socket.text_received: _on_text,
		_socket.frame_received: _on_frame,
		_socket.closed: _on_closed,
	}


func _on_opened() -> void:
	_heard = true
	_awake_at = _client.clock.now_ms()
	opened.emit()


func _on_text(text: String) -> void:
	_receive(Json.parse(text))


func _on_frame(frame: PackedByteArray) -> void:
	var decoded: Variant = _decoder.decode(frame)
	if is_same(decoded, Compact.NO_MESSAGE):
		_heard = true
	else:
		_receive(decoded)


func _on_closed(cause: String) -> void:
	_lose("%s: %s" % [_address, cause])


func _receive(value: Variant) -> void:
	var message: Dictionary = value if value is Dictionary else {}
	if message.get("type") is String:
		_heard = true
		received.emit(message)
	else:
		_lose("what answered is not a Turnstone server")


func _lose(cause: String) -> void:
	close()
	lost.emit(cause)


# Pings if the game has been suspended. All that waited comes ahead of the reply.
func _notice_absence() -> void:
	var last := _awake_at
	_awake_at = _client.clock.now_ms()
	if _awake_at - last <= _AWAY_MS:
		return

	away_since = minf(away_since, last)
	if _heard:
		_ping(_client.heartbeat * 1000)
	else:
		_send_ping()


func _ping(patience_ms: float) -> void:
	_heard = false
	_wait(patience_ms)
	_send_ping()


func _send_ping() -> void:
	_unanswered_pings += 1
	send({"type": "ping", "id": HEARTBEAT_ID})


func _wait(delay_ms: float) -> void:
	_due_at = _client.clock.now_ms() + delay_ms
