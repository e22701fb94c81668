extends "stream_socket.gd"
## The server's web listener, at `ws://HOST:PORT/ws` or `wss://HOST:PORT/ws`, outside a browser.
##
## There, Godot's WebSocketPeer throws away the messages that arrive in the same frame as a close.
## A goodbye always does, and two devices that missed `replaced` would oust each other for ever.

enum Opcode { CONTINUATION = 0, TEXT = 1, BINARY = 2, CLOSE = 8, PING = 9, PONG = 10 }

const _ADDRESS := r"^ws(s?)://((?:\[([^\]]+)\]|([^/:]+))(?::(\d{1,5}))?)(/\S*)?$"
const _ACCEPT_SUFFIX := "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
const _FINAL := 128
const _MASKED := 128
# In place of a length, these say that it follows in two bytes, or in eight.
const _LENGTH_16 := 126
const _LENGTH_64 := 127

var _crypto := Crypto.new()
var _request := ""
var _accept := ""
var _is_accepted := false
var _is_upgraded := false
var _header_lines := 0
# The message that is being put together from fragments.
var _message := PackedByteArray()
var _is_text := false


func open(address: String) -> void:
	var parts := RegEx.create_from_string(_ADDRESS).search(address)
	if parts == null:
		_fail("a WebSocket's address is ws://HOST:PORT/PATH")
		return

	var key := Marshalls.raw_to_base64(_crypto.generate_random_bytes(16))
	_accept = Marshalls.raw_to_base64((key + _ACCEPT_SUFFIX).sha1_buffer())
	_request = "\r\n".join([
		"GET /%s HTTP/1.1" % parts.get_string(6).trim_prefix("/"),
		"Host: " + parts.get_string(2),
		"Upgrade: websocket",
		"Connection: Upgrade",
		"Sec-WebSocket-Key: " + key,
		"Sec-WebSocket-Version: 13",
		"\r\n",
	])

	var is_secure := parts.get_string(1) == "s"
	var port := 443 if is_secure else 80
	if not parts.get_string(5).is_empty():
		port = parts.get_string(5).to_int()
	_dial(parts.get_string(3) + parts.get_string(4), port, is_secure)


func send(text: String) -> void:
	if _is_upgraded:
		_send_frame(Opcode.TEXT, text.to_utf8_buffer())


func close() -> void:
	if _is_upgraded:
		_send_frame(Opcode.CLOSE, [])
	super()


func _begin() -> void:
	_write(_request.to_utf8_buffer())


func _take(start: int) -> int:
	return _take_frame(start) if _is_upgraded else _take_header(start)


func _take_header(start: int) -> int:
	var end := _inbox.find(_NEWLINE, start)
	if end < 0:
		return start

	var line := _inbox.slice(start, end).get_string_from_ascii().strip_edges()
	_header_lines += 1
	if _header_lines == 1 and line.get_slice(" ", 1) != "101":
		_fail("what answered is not a WebSocket (%s)" % line.left(80))
	elif line.to_lower().begins_with("sec-websocket-accept:"):
		_is_accepted = line.get_slice(":", 1).strip_edges() == _accept
	elif line.is_empty() and not _is_accepted:
		_fail("what answered is not a WebSocket")
	elif line.is_empty():
		_is_upgraded = true
		opened.emit()
	return end + 1


func _take_frame(start: int) -> int:
	if _inbox.size() < start + 2:
		return start

	var length := _inbox[start + 1]
	var body := start + 2 + (8 if length == _LENGTH_64 else 2 if length == _LENGTH_16 else 0)
	if _inbox.size() < body:
		return start
	if body > start + 2:
		length = 0
		for at in range(start + 2, body):
			length = mini(length * 256 + _inbox[at], BUFFER_BYTES + 1)

	if _inbox[start + 1] >= _MASKED:
		_fail("what answered is not a WebSocket")
	elif _message.size() + length > BUFFER_BYTES:
		_fail("a message is too large")
	elif _inbox.size() >= body + length:
		_handle(_inbox[start] % _FINAL, _inbox[start] >= _FINAL, _inbox.slice(body, body + length))
		return body + length
	return start


func _handle(opcode: int, is_final: bool, payload: PackedByteArray) -> void:
	match opcode:
		Opcode.TEXT, Opcode.BINARY, Opcode.CONTINUATION:
			_is_text = _is_text if opcode == Opcode.CONTINUATION else opcode == Opcode.TEXT
			_message.append_array(payload)
			if is_final:
				_deliver_message()
		Opcode.PING:
			_send_frame(Opcode.PONG, payload)
		Opcode.PONG:
			pass
		Opcode.CLOSE:
			_fail("the connection was closed")
		_:
			_fail("what answered is not a WebSocket")


func _deliver_message() -> void:
	var whole := _message
	_message = PackedByteArray()
	if _is_text:
		text_received.emit(whole.get_string_from_utf8())
	else:
		frame_received.emit(whole)


func _send_frame(opcode: Opcode, payload: PackedByteArray) -> void:
	var frame := StreamPeerBuffer.new()
	frame.big_endian = true
	frame.put_u8(_FINAL | opcode)
	if payload.size() < _LENGTH_16:
		frame.put_u8(_MASKED | payload.size())
	elif payload.size() < 1 << 16:
		frame.put_u8(_MASKED | _LENGTH_16)
		frame.put_u16(payload.size())
	else:
		frame.put_u8(_MASKED | _LENGTH_64)
		frame.put_u64(payload.size())

	var mask := _crypto.generate_random_bytes(4)
	for at in payload.size():
		payload[at] ^= mask[at % 4]
	_write(frame.data_array + mask + payload)
