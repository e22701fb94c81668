class_name TurnstoneClient
extends "protocol/signals.gd"
## A player's session with a Turnstone server, which outlives any one connection.
##
## Each push is a signal of its own name. [member state] is up to date before any is emitted.

## Every push, known or not, ahead of its own signal.
signal message_received(message: Dictionary)
## The reason is "" unless a connection has ended.
signal status_changed(status: Status, reason: String)

enum Status { CLOSED, CONNECTING, ONLINE, RECONNECTING }

const Requests := preload("protocol/requests.gd")
const _BrowserSocket := preload("sockets/browser_socket.gd")
const _Json := preload("json.gd")
const _Link := preload("link.gd")
const _Standing := preload("standing.gd")
const _TcpSocket := preload("sockets/tcp_socket.gd")
const _WebSocket := preload("sockets/web_socket.gd")

const _PROTOCOL := 1
const _COMMAND := "battle_action_send"
const _KEYED := "exchange_make"
const _FINAL_GOODBYES: Array[String] = ["replaced", "kicked", "logout"]
const _PASSING_REFUSALS: Array[String] = ["unavailable", "rate_limited"]
const _TOO_LATE: Array[String] = ["stale_prompt", "not_in_battle"]

## `ws://HOST:PORT/ws` or `wss://HOST:PORT/ws`; or, except on the web, `HOST:PORT` or
## `tls://HOST:PORT`.
@export var address := "ws://127.0.0.1:7401/ws"
## Whether to ask for the compact encoding. The messages are the same either way.
@export var compact := true
@export_group("Timing")
## Between pings, and how long one may go unanswered.
@export_range(1, 14, 0.5, "suffix:s") var heartbeat := 10.0
## The first wait before reconnecting, which then doubles.
@export_range(0.05, 10, 0.05, "suffix:s") var retry_min := 0.25
## The longest such wait.
@export_range(0.05, 60, 0.05, "or_greater", "suffix:s") var retry_max := 10.0
## How long a request waits for its reply. Commands wait for good.
@export_range(1, 120, 1, "or_greater", "suffix:s") var request_timeout := 30.0

## Called when the token has expired. It may await, and returns a ticket from the studio's
## backend, or "" if it could not get one. Without it, the client closes.
var fresh_ticket: Callable
## Whom to trust, if not the authorities that Godot knows.
var tls_options: TLSOptions
## Takes an address, and returns a new [TurnstoneSocket].
var make_socket: Callable = _make_socket
var clock := TurnstoneClock.new()

var status := Status.CLOSED
var state := TurnstoneState.new()
## Store this, and log in with it to return to the account.
var token := ""
## A typed function for each request, such as `await client.requests.stage_list()`.
var requests := Requests.new(request)

var _link := _Link.new(self)
var _standing := _Standing.new()
var _credentials := {}
# Lets this client, and no other, repeat a transfer whose reply was lost.
var _transfer_key := Crypto.new().generate_random_bytes(16).hex_encode()
var _first_login: _Pending
# For the next login only.
var _ticket := ""
var _login_used_token := false
# The refusal of the token while `fresh_ticket` is being asked, and when its answer is given up.
var _expiry: Turnstone.ApiRefusal
var _ticket_due_at := INF
# Finite while a cluster moves the player or asks a login to wait: until when the game is not told.
var _detour_ends_at := INF
# After a move, until the new node has had its chance to speak of the party.
var _party_in_doubt := false
var _last_id := _Link.HEARTBEAT_ID
# From the latest login. With a request's id, it makes a key that nobody has used.
var _key_prefix := ""
# The login that awaits its reply, and the request that returns to the watched battle; or -1.
var _login_id := -1
var _rewatch_id := -1
var _pending: Dictionary[int, _Pending] = {}
# A signal resumes its awaiter at once, so replies wait here until the client is in order.
var _answered: Array[_Pending] = []


## The answer to [method act]. Unless it is accepted or has an error, the prompt had closed.
class ActReply extends Turnstone.ApiReply:
	var accepted: bool:
		get: return data.get("type") == "ok"


class _Pending:
	signal answered
	var message: Dictionary
	var reply: Dictionary
	# On the present connection.
	var is_sent := false
	var expires_at := INF


func _init() -> void:
	process_mode = PROCESS_MODE_ALWAYS
	_link.opened.connect(_send_login)
	_link.received.connect(_on_received)
	_link.lost.connect(_lose)


func _process(_delta: float) -> void:
	update()


func _notification(what: int) -> void:
	if what == NOTIFICATION_APPLICATION_RESUMED or what == NOTIFICATION_APPLICATION_FOCUS_IN:
		reconnect()
	elif what == NOTIFICATION_PREDELETE:
		_link.close()
		# A client that goes with its scene must not resume that scene's scripts.
		if is_queued_for_deletion():
			close()


## Connects and logs in, with a `name` and perhaps a `portrait`, a `token`, a `ticket`, or a
## `transfer_code`. Once that has succeeded, the client reconnects by itself.
func login(credentials: Dictionary) -> Turnstone.ApiLoginReply:
	if status != Status.CLOSED:
		return Turnstone.ApiLoginReply.new(_failure("forbidden", "Close the client first."))

	var pending := _Pending.new()
	_first_login = pending
	_credentials = credentials.duplicate()
	if credentials.has("transfer_code"):
		_credentials.merge({"transfer_key": _transfer_key})
	token = credentials.get("token", "")
	_set_status(Status.CONNECTING)
	if _first_login == pending:
		_link.dial()
		await pending.answered
	return Turnstone.ApiLoginReply.new(pending.reply)


## Sends a request, at once or as soon as the client is online, and waits for its reply.
func request(type: String, fields: Dictionary = {}) -> Turnstone.ApiReply:
	if status == Status.CLOSED:
		return Turnstone.ApiReply.new(_disconnected("the client is not logged in"))

	var pending := _Pending.new()
	_last_id += 1
	pending.message = _Json.plain({"type": type, "id": _last_id}.merged(fields))
	if type != _COMMAND:
		pending.expires_at = clock.now_ms() + request_timeout * 1000
	_pending[_last_id] = pending
	_flush()
	await pending.answered
	return Turnstone.ApiReply.new(pending.reply)


## Answers the open prompt. Each action is a dictionary of `unit`, and `skill` with its aim or
## `picks`. A `position` may be a Vector2. They are sent again if a drop or a restart loses them.
func act(actions: Array) -> ActReply:
	if state.prompt == null:
		return ActReply.new()

	var reply := await request(_COMMAND, _command(actions))
	var is_late := reply.error != null and reply.error.code in _TOO_LATE
	return ActReply.new({} if is_late else reply.data)


## The seconds until the open prompt closes, or 0.
func time_left() -> float:
	return maxf(0, state.deadline - clock.now_ms()) / 1000 if state.prompt != null else 0.0


## Cuts short the wait before the next attempt; or, if the client seems to be online, finds out
## quickly whether it is. The client calls this itself when the game comes to the front.
func reconnect() -> void:
	if status == Status.RECONNECTING and _expiry == null:
		_link.dial()
	elif _can_send():
		_link.probe()


## Disconnects. The token stays valid, unlike after the request `logout`.
func close() -> void:
	_end("closed", _disconnected("the client was closed"))
	_resume_awaiters()


## Reads the socket, emits signals and resumes awaiters. In the scene tree, it is called every
## frame, also while the game is paused.
func update() -> void:
	_link.update()
	for id: int in _pending.keys():
		if clock.now_ms() >= _pending[id].expires_at:
			_settle(id, _failure("timeout", "No reply to %s." % _pending[id].message.type))
	if _expiry != null and clock.now_ms() >= _ticket_due_at:
		_use_ticket(null)
	_resume_awaiters()


static func _failure(code: String, message: String) -> Dictionary:
	return {"type": "error", "code": code, "message": message}


static func _disconnected(cause: String) -> Dictionary:
	return _failure("disconnected", "Disconnected: %s." % cause)


func _make_socket(to: String) -> TurnstoneSocket:
	if OS.has_feature("web"):
		return _BrowserSocket.new()
	if TurnstoneSocket.is_web(to):
		return _WebSocket.new(tls_options)
	return _TcpSocket.new(tls_options)


func _set_status(next: Status, reason := "") -> void:
	status = next
	status_changed.emit(status, reason)


func _resume_awaiters() -> void:
	while not _answered.is_empty():
		var pending: _Pending = _answered.pop_front()
		pending.answered.emit()


func _command(actions: Array) -> Dictionary:
	var prompt := state.prompt
	return {"type": _COMMAND, "battle": prompt.battle, "prompt": prompt.prompt, "actions": actions}


func _can_send() -> bool:
	return status == Status.ONLINE and _detour_ends_at == INF


func _flush() -> void:
	for pending: _Pending in _pending.values():
		if _can_send() and not pending.is_sent:
			pending.is_sent = true
			if pending.message.type == _KEYED and pending.message.get("key") == null:
				pending.message["key"] = "%s-%d" % [_key_prefix, pending.message.id]
			_link.send(pending.message)


# Sends a request of the client's own, for which nobody waits. Returns its id.
func _send(message: Dictionary) -> int:
	_last_id += 1
	_link.send(message.merged({"id": _last_id}))
	return _last_id


func _send_login() -> void:
	var credentials := _credentials if token.is_empty() else {"token": token}
	if not _ticket.is_empty():
		credentials = {"ticket": _ticket}
		_ticket = ""

	var message := {"type": "login", "protocol": _PROTOCOL}.merged(credentials)
	if compact:
		message["encoding"] = "compact"
	_login_used_token = message.has("token")
	_login_id = _send(message)


func _on_received(message: Dictionary) -> void:
	if _party_in_doubt and message.type != "party_sync" and message.type != "goodbye":
		state.party = null
	_party_in_doubt = false

	var is_known_result: bool = state.result != null and message.get("battle") == state.result.battle
	if message.type == "ok" or message.type == "error":
		_receive_reply(message)
	# The login that follows a move repeats the last result.
	elif message.type != "battle_end_sync" or not is_known_result:
		_receive_push(message)
	_resume_awaiters()


func _receive_push(message: Dictionary) -> void:
	state.reduce(message, minf(_link.away_since, clock.now_ms()))
	match message.type:
		"battle_prompt":
			_repeat_commands()
		"battle_watch_end" when message.battle == _standing.watched:
			_standing.watched = ""
		"goodbye":
			_leave(Turnstone.ApiGoodbye.new(message))

	message_received.emit(message)
	_emit_push(message)


func _receive_reply(reply: Dictionary) -> void:
	var id: int = reply.id if reply.get("id") is int else _oldest_unanswered()
	if id < 0:
		return

	if id == _Link.HEARTBEAT_ID:
		state.correct_deadline(reply, clock.now_ms(), INF if _link.catch_up() else state.deadline)
	elif id == _login_id:
		_login_id = -1
		if reply.type == "ok":
			_finish_login(Turnstone.ApiLoginReply.new(reply))
		else:
			_refuse_login(Turnstone.ApiRefusal.new(reply))
	elif id == _rewatch_id and reply.type == "error" and not _standing.watched.is_empty():
		var battle := _standing.watched
		_receive_push({"type": "battle_watch_end", "battle": battle, "reason": "unavailable"})
	elif _pending.has(id):
		if reply.type == "ok":
			_remember(_pending[id].message)
		_settle(id, reply)


# A request that the server could not read is refused without an id, but in its turn.
func _oldest_unanswered() -> int:
	for id in _pending:
		if _login_id < 0 and _pending[id].is_sent:
			return id
	return _login_id


func _finish_login(reply: Turnstone.ApiLoginReply) -> void:
	var has_moved := status == Status.ONLINE
	var lost_queue := state.queue if status == Status.RECONNECTING and not reply.has("queue") else ""
	token = reply.data.get("token", token)
	_key_prefix = reply.data.get("key_prefix", "")
	if not has_moved:
		state.clear()
	state.player = reply.player
	_party_in_doubt = has_moved
	_detour_ends_at = INF
	status = Status.ONLINE
	_link.succeed()

	for message in _standing.requests():
		_send(message)
	if not _standing.watched.is_empty():
		_rewatch_id = _send({"type": "battle_watch", "battle": _standing.watched})
	_flush()

	_answer_first_login(reply.data)
	if not has_moved:
		status_changed.emit(status, "")
	if not lost_queue.is_empty():
		_receive_push({"type": "match_sync", "queue": lost_queue, "state": "left", "reason": "offline"})


func _answer_first_login(reply: Dictionary) -> void:
	if _first_login != null:
		_first_login.reply = reply
		_answered.append(_first_login)
		_first_login = null


func _refuse_login(refusal: Turnstone.ApiRefusal) -> void:
	# A reason says that the account has moved or been deleted, which a ticket must not undo.
	var may_have_expired := refusal.code == "bad_credentials" and not refusal.data.has("reason")
	if refusal.code == "unavailable" and _take_detour():
		_link.retry()
	elif may_have_expired and _login_used_token and fresh_ticket.is_valid():
		_renew(refusal)
	elif _first_login == null and refusal.code in _PASSING_REFUSALS:
		_lose(refusal.code)
	else:
		_end(refusal.code, refusal.data)


func _renew(refusal: Turnstone.ApiRefusal) -> void:
	_expiry = refusal
	_ticket_due_at = clock.now_ms() + request_timeout * 1000
	if status == Status.ONLINE:
		_lose(refusal.code)
	if _expiry != refusal:
		return

	_link.close()
	var ticket: Variant = await fresh_ticket.call()
	if _expiry == refusal:
		_use_ticket(ticket)


func _use_ticket(ticket: Variant) -> void:
	var refusal := _expiry
	_expiry = null
	_ticket = ticket if ticket is String else ""
	if not _ticket.is_empty():
		_link.dial()
	elif _first_login != null:
		_end(refusal.code, refusal.data)
	else:
		_link.retry()


# Starts a detour, or goes on with one. Returns whether it still has time.
func _take_detour() -> bool:
	if _detour_ends_at == INF:
		_detour_ends_at = clock.now_ms() + request_timeout * 1000
	return clock.now_ms() < _detour_ends_at


func _settle(id: int, reply: Dictionary) -> void:
	_pending[id].reply = reply
	_answered.append(_pending[id])
	_pending.erase(id)


func _remember(accepted: Dictionary) -> void:
	_standing.remember(accepted)
	if accepted.type == _COMMAND:
		state.mark_chosen(accepted)
	elif accepted.type == "battle_unwatch" and state.battle != null and state.battle.spectator:
		state.battle = null


# A restarted server asks its open prompt again, having forgotten the commands that it took.
func _repeat_commands() -> void:
	for pending: _Pending in _pending.values():
		if pending.message.type == _COMMAND:
			state.mark_chosen(pending.message)

	var actions := _standing.forgotten_by(state.prompt)
	if not actions.is_empty():
		_send(_command(actions))
		state.mark_chosen(_command(actions))


func _leave(farewell: Turnstone.ApiGoodbye) -> void:
	var reason := farewell.reason
	if reason in _FINAL_GOODBYES:
		_end(reason, _disconnected("the server said goodbye: " + reason))
	elif reason == "moved" and _take_detour():
		# Replies come ahead of a goodbye, so what is unanswered was not carried out.
		for pending: _Pending in _pending.values():
			pending.is_sent = false
		_link.follow(farewell)
	else:
		_lose(reason)


func _lose(reason: String) -> void:
	if _first_login != null:
		if _detour_ends_at != INF and _take_detour():
			_link.retry()
		else:
			_end(reason, _disconnected(reason))
		return

	# Only these two kinds are safe to repeat without knowing whether they arrived.
	for id: int in _pending.keys():
		var pending := _pending[id]
		if pending.is_sent and pending.message.type not in [_COMMAND, _KEYED]:
			_settle(id, _disconnected(reason))
		pending.is_sent = false

	_detour_ends_at = INF
	_link.retry()
	_set_status(Status.RECONNECTING, reason)


func _end(reason: String, failure: Dictionary) -> void:
	if status == Status.CLOSED:
		return

	_link.close()
	_answer_first_login(failure)
	for id: int in _pending.keys():
		_settle(id, failure)
	_standing = _Standing.new()
	_ticket = ""
	_expiry = null
	_detour_ends_at = INF
	_set_status(Status.CLOSED, reason)
