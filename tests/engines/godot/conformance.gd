extends SceneTree
## Usage: conformance.gd -- FOLDER
##
## Replays the conformance suite in that folder. It prints each failure, and then how many passed.

const Json := preload("res://addons/turnstone/json.gd")
const ApiObject := preload("res://addons/turnstone/api_object.gd")


class FakeClock extends TurnstoneClock:
	var time_ms := 0.0
	var fraction := 1.0

	func now_ms() -> float:
		return time_ms

	func random() -> float:
		return fraction


class FakeSocket extends TurnstoneSocket:
	signal given(text: String)
	var is_closed := false
	var due: Array[Callable] = [opened.emit]

	func poll() -> void:
		while not due.is_empty():
			var action: Callable = due.pop_front()
			action.call()

	func send(text: String) -> void:
		given.emit(text)

	func close() -> void:
		is_closed = true


class Replay:
	signal ticket_given(ticket: Variant)

	var failure := ""
	var client := TurnstoneClient.new()
	var playback := TurnstonePlayback.new()
	var clock := FakeClock.new()
	var sockets: Array[FakeSocket] = []
	var latest_ids := {}
	var lists: Dictionary[String, Array] = {
		"dialed": [], "sent": [], "statuses": [], "heard": [], "outcomes": [], "asked": [], "shown": [],
	}
	var common: Dictionary

	func _init(common_steps: Dictionary) -> void:
		common = common_steps
		client.address = "wss://home:7401/ws"
		client.clock = clock
		client.make_socket = _dial
		client.status_changed.connect(_on_status)
		client.message_received.connect(_note.bind("heard"))
		playback.client = client
		playback.started.connect(_note.bind("start", "shown").unbind(1))
		playback.idle.connect(_note.bind("idle", "shown"))
		playback.ended.connect(_note.bind("end", "shown").unbind(1))
		playback.event_shown.connect(_on_event)

	func run(steps: Array) -> void:
		for step: Array in steps:
			if failure.is_empty():
				var verb: String = "_" + str(step[0])
				if has_method(verb):
					callv(verb, step.slice(1))
				else:
					failure = "no such step: %s" % [step]
				client.update()
				client.update()

	func finish() -> void:
		client.close()
		ticket_given.emit(null)
		playback.free()
		client.free()

	func _note(entry: Variant, list: String) -> void:
		lists[list].append(entry)

	func _dial(address: String) -> TurnstoneSocket:
		_note(address, "dialed")
		sockets.append(FakeSocket.new())
		sockets[-1].given.connect(_on_given)
		return sockets[-1]

	func _on_given(text: String) -> void:
		var message: Dictionary = Json.parse(text)
		latest_ids[message.type] = message.id
		_note(message, "sent")

	func _on_status(status: TurnstoneClient.Status, reason: String) -> void:
		_note({"status": _name_of(status), "reason": _or_null(reason)}, "statuses")

	func _on_event(event: Turnstone.ApiBattleEvent, seconds: float, skipped: bool) -> void:
		var duration_ms := snappedf(seconds * 1000, 0.5)
		_note({"event": event.data, "duration_ms": duration_ms, "skipped": skipped}, "shown")

	func _ask_for_ticket() -> Variant:
		_note("ticket", "asked")
		return await ticket_given

	func _outcome(label: String, reply: Turnstone.ApiReply, success: Dictionary) -> void:
		var outcome := success if reply.error == null else {"error": reply.error.data}
		_note(outcome.merged({"label": label}), "outcomes")

	func _options(options: Dictionary) -> void:
		client.retry_max = options.get("retry_max_ms", client.retry_max * 1000) / 1000.0
		client.request_timeout = options.get("request_timeout_ms", client.request_timeout * 1000) / 1000.0
		client.compact = options.get("compact", client.compact)
		playback.max_backlog = options.get("max_backlog", playback.max_backlog)
		clock.fraction = options.get("random", clock.fraction)
		if options.get("tickets", false):
			client.fresh_ticket = _ask_for_ticket

	func _do(name: String) -> void:
		var steps: Array = common[name]
		run(steps)

	func _login(credentials: Dictionary) -> void:
		var reply := await client.login(credentials)
		_outcome("login", reply, {"reply": reply.data})

	func _request(label: String, type: String, fields: Dictionary) -> void:
		var reply := await client.request(type, fields)
		_outcome(label, reply, {"reply": reply.data})

	func _act(label: String, actions: Array) -> void:
		var reply := await client.act(actions)
		_outcome(label, reply, {"accepted": reply.accepted})

	func _reconnect() -> void:
		client.reconnect()

	func _close() -> void:
		client.close()

	func _ticket(ticket: Variant) -> void:
		ticket_given.emit(ticket)

	func _receive(message: Dictionary) -> void:
		_text(Json.stringify(message))

	func _reply(type: String, message: Dictionary) -> void:
		_receive(message.merged({"id": latest_ids[type]}))

	func _text(text: String) -> void:
		sockets[-1].due.append(sockets[-1].text_received.emit.bind(text))

	func _bytes(hex: String) -> void:
		var frame := hex.replace(" ", "").hex_decode()
		sockets[-1].due.append(sockets[-1].frame_received.emit.bind(frame))

	func _drop() -> void:
		sockets[-1].due.append(sockets[-1].closed.emit.bind("dropped"))

	func _wait(delay_ms: int) -> void:
		for left_ms in range(delay_ms, 0, -1000):
			_sleep(mini(left_ms, 1000))
			client.update()

	func _sleep(delay_ms: float) -> void:
		clock.time_ms += delay_ms

	func _play(elapsed_ms: float) -> void:
		playback.update(elapsed_ms / 1000)

	func _skip() -> void:
		playback.skip()

	func _speed(speed: float) -> void:
		playback.speed = speed

	func _expect(what: String, pattern: Variant) -> void:
		var found: Variant = _values().get(what)
		if lists.has(what):
			found = lists[what]
			lists[what] = []
		if not _matches(found, pattern):
			failure = "%s is %s, not %s" % [what, Json.stringify(found), Json.stringify(pattern)]

	func _values() -> Dictionary:
		var state := {"queue": _or_null(client.state.queue)}
		for member: String in ["player", "party", "battle", "prompt", "deadline", "ready", "result"]:
			state[member] = _unwrapped(client.state.get(member))
		var shown: Variant = _unwrapped(playback.state)
		return {
			"status": _name_of(client.status),
			"token": _or_null(client.token),
			"state": state,
			"open": sockets.filter(func(socket: FakeSocket) -> bool: return not socket.is_closed).size(),
			"playback": {"state": shown, "busy": playback.busy, "backlog": playback.backlog},
		}

	static func _unwrapped(value: Variant) -> Variant:
		return value["data"] if value is ApiObject else value

	static func _or_null(text: String) -> Variant:
		if text.is_empty():
			return null
		return text

	static func _name_of(status: TurnstoneClient.Status) -> String:
		return str(TurnstoneClient.Status.find_key(status)).to_lower()

	static func _matches(found: Variant, pattern: Variant) -> bool:
		if pattern is String and pattern == "*":
			return found != null
		if pattern is Dictionary and found is Dictionary:
			var members: Dictionary = found
			for key: String in pattern:
				if not _matches(members.get(key), pattern[key]):
					return false
			return true
		if pattern is Array and found is Array:
			for at in mini(len(found), len(pattern)):
				if not _matches(found[at], pattern[at]):
					return false
			return len(found) == len(pattern)
		return is_same(Json.plain(found), pattern)


func _initialize() -> void:
	var folder := OS.get_cmdline_user_args()[0]
	var common := _read(folder.path_join("common.json"))
	var passed := 0
	for file in DirAccess.get_files_at(folder.path_join("transcripts")):
		var transcripts := _read(folder.path_join("transcripts").path_join(file))
		for name: String in transcripts:
			var steps: Array = transcripts[name]
			var replay := Replay.new(common)
			replay.run(steps)
			replay.finish()
			if replay.failure.is_empty():
				passed += 1
			else:
				print("%s: %s" % [name, replay.failure])
	print("%d passed" % passed)
	quit()


func _read(path: String) -> Dictionary:
	return Json.parse(FileAccess.get_file_as_string(path))
