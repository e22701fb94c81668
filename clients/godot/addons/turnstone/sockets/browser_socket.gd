extends TurnstoneSocket
## The server's web listener through Godot's WebSocketPeer, which is all that a web export has.

const _QUEUED_MESSAGES_MAX := 16384

var _peer := WebSocketPeer.new()
var _is_open := false
var _failure := "the connection failed"


func _init() -> void:
	_peer.inbound_buffer_size = BUFFER_BYTES
	_peer.outbound_buffer_size = BUFFER_BYTES
	_peer.max_queued_packets = _QUEUED_MESSAGES_MAX


func open(address: String) -> void:
	_peer.connect_to_url(address)


func poll() -> void:
	_peer.poll()
	if not _is_open and _peer.get_ready_state() == WebSocketPeer.STATE_OPEN:
		_is_open = true
		_failure = "the connection was closed"
		opened.emit()

	while _peer.get_available_packet_count() > 0:
		var packet := _peer.get_packet()
		if _peer.was_string_packet():
			text_received.emit(packet.get_string_from_utf8())
		else:
			frame_received.emit(packet)
	if _peer.get_ready_state() == WebSocketPeer.STATE_CLOSED:
		closed.emit(_failure)


func send(text: String) -> void:
	if _peer.get_ready_state() == WebSocketPeer.STATE_OPEN:
		_peer.send_text(text)


func close() -> void:
	_peer.close()
