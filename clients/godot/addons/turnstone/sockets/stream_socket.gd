extends TurnstoneSocket
## A TCP connection, with or without TLS, that tries each of a host's addresses in turn. A subclass
## gives it a framing.

enum Phase { RESOLVING, CONNECTING, SECURING, OPEN, FAILED, CLOSED }

const _NEWLINE := 10
const _READ_BYTES := 16384
# A server that never pauses must not hold up the frame for good.
const _READS_PER_POLL_MAX := 64
# How long a silent address keeps the next one waiting.
const _ATTEMPT_MS := 2000

var _tls_options: TLSOptions
var _phase := Phase.CLOSED
var _failure := ""
var _host := ""
var _port := 0
var _lookup := IP.RESOLVER_INVALID_ID
var _untried: Array = []
var _attempt_ends_at := 0
var _tcp := StreamPeerTCP.new()
var _tls: StreamPeerTLS
var _stream: StreamPeer = _tcp
var _inbox := PackedByteArray()
var _outbox := PackedByteArray()


func _init(tls: TLSOptions) -> void:
	_tls_options = tls


func poll() -> void:
	if _phase == Phase.RESOLVING:
		_resolve()
	if _phase == Phase.CONNECTING:
		_connect()
	if _phase == Phase.SECURING:
		_secure()
	if _phase == Phase.OPEN:
		_read()
		_write()
	if _phase == Phase.FAILED:
		close()
		closed.emit(_failure)


func close() -> void:
	_phase = Phase.CLOSED
	_end_lookup()
	if _tls != null:
		_tls.disconnect_from_stream()
	_tcp.disconnect_from_host()


# The connection is made.
func _begin() -> void:
	pass


# Takes what begins there in the inbox. Returns where the next thing begins, or `start` if this one
# is not whole.
func _take(start: int) -> int:
	return start


func _dial(host: String, port: int, is_secure: bool) -> void:
	_host = host
	_port = port
	_tls = StreamPeerTLS.new() if is_secure else null
	if port < 1 or port > 65535:
		_fail("there is no such port")
	elif host.is_valid_ip_address():
		_untried = [host]
		_try_next()
	else:
		_lookup = IP.resolve_hostname_queue_item(host)
		_phase = Phase.RESOLVING


func _fail(cause: String) -> void:
	if _phase != Phase.FAILED:
		_phase = Phase.FAILED
		_failure = cause


func _end_lookup() -> void:
	if _lookup != IP.RESOLVER_INVALID_ID:
		IP.erase_resolve_item(_lookup)
		_lookup = IP.RESOLVER_INVALID_ID


func _resolve() -> void:
	if IP.get_resolve_item_status(_lookup) == IP.RESOLVER_STATUS_WAITING:
		return

	_untried = IP.get_resolve_item_addresses(_lookup)
	_end_lookup()
	if _untried.is_empty():
		_fail("the host was not found")
	else:
		_try_next()


func _try_next() -> void:
	_tcp.disconnect_from_host()
	if _untried.is_empty():
		# Godot remembers a host's addresses for good, and the server may have moved.
		IP.clear_cache(_host)
		_fail("the connection failed")
		return

	_tcp.connect_to_host(str(_untried.pop_front()), _port)
	_attempt_ends_at = Time.get_ticks_msec() + _ATTEMPT_MS
	_phase = Phase.CONNECTING


func _connect() -> void:
	_tcp.poll()
	match _tcp.get_status():
		StreamPeerTCP.STATUS_CONNECTING:
			if not _untried.is_empty() and Time.get_ticks_msec() > _attempt_ends_at:
				_try_next()
		StreamPeerTCP.STATUS_CONNECTED:
			_tcp.set_no_delay(true)
			_phase = Phase.SECURING
			if _tls != null:
				_stream = _tls
				_tls.connect_to_stream(_tcp, _host, _tls_options)
		_:
			_try_next()


func _secure() -> void:
	if _tls != null and _tls.get_status() == StreamPeerTLS.STATUS_HANDSHAKING:
		_tls.poll()

	if _is_connected():
		_phase = Phase.OPEN
		_begin()
	elif _tls.get_status() != StreamPeerTLS.STATUS_HANDSHAKING:
		_fail("the TLS handshake failed")


func _is_connected() -> bool:
	if _tls != null:
		return _tls.get_status() == StreamPeerTLS.STATUS_CONNECTED
	return _tcp.get_status() == StreamPeerTCP.STATUS_CONNECTED


# A read that meets the end of the stream loses what it had read, such as a goodbye. So this asks
# only for what is known to be there, and leaves it to `poll` to notice the end.
func _read() -> void:
	for _turn in _READS_PER_POLL_MAX:
		if _phase != Phase.OPEN:
			return
		if _tls != null:
			_tls.poll()
		else:
			_tcp.poll()
		if not _is_connected():
			_fail("the connection was closed")
			return

		var waiting := mini(_stream.get_available_bytes(), _READ_BYTES)
		if waiting <= 0:
			return
		var bytes: PackedByteArray = _stream.get_partial_data(waiting)[1]
		_inbox.append_array(bytes)
		_deliver()


func _deliver() -> void:
	var start := 0
	while _phase == Phase.OPEN and start < _inbox.size():
		var next := _take(start)
		if next == start:
			break
		start = next

	_inbox = _inbox.slice(start)
	if _inbox.size() > BUFFER_BYTES:
		_fail("a message is too large")


func _write(bytes: PackedByteArray = []) -> void:
	_outbox.append_array(bytes)
	while _phase == Phase.OPEN and not _outbox.is_empty() and _is_connected():
		var written: int = _stream.put_partial_data(_outbox)[1]
		if written == 0:
			return
		_outbox = _outbox.slice(written)
