extends "stream_socket.gd"
## The server's TCP listener, at `HOST:PORT` or `tls://HOST:PORT`.

const _ADDRESS := r"^(tls://|tcp://)?\[?([^/\]]+)\]?:(\d{1,5})$"
const _OPENING_BRACE := 123
const _LENGTH_BYTES_MAX := 4


func open(address: String) -> void:
	var parts := RegEx.create_from_string(_ADDRESS).search(address)
	if parts == null:
		_fail("an address is HOST:PORT, or begins with tls://, ws:// or wss://")
	else:
		_dial(parts.get_string(2), parts.get_string(3).to_int(), parts.get_string(1) == "tls://")


func send(text: String) -> void:
	_write((text + "\n").to_utf8_buffer())


func _begin() -> void:
	opened.emit()


func _take(start: int) -> int:
	return _take_line(start) if _inbox[start] == _OPENING_BRACE else _take_frame(start)


func _take_line(start: int) -> int:
	var end := _inbox.find(_NEWLINE, start)
	if end < 0:
		return start
	text_received.emit(_inbox.slice(start, end).get_string_from_utf8())
	return end + 1


func _take_frame(start: int) -> int:
	var length := 0
	for at in range(start, _inbox.size()):
		if at - start == _LENGTH_BYTES_MAX:
			_fail("a message is too large")
			break
		length |= (_inbox[at] & 127) << (7 * (at - start))
		if _inbox[at] < 128:
			var end := at + 1 + length
			if end > _inbox.size():
				break
			frame_received.emit(_inbox.slice(at + 1, end))
			return end
	return start
