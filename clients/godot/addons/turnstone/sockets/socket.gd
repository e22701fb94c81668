class_name TurnstoneSocket
extends RefCounted
## One connection. Extend it for a transport that the add-on lacks, and have
## [member TurnstoneClient.make_socket] return yours. Emit the signals only from [method poll].

@warning_ignore_start("unused_signal")
signal opened
## One whole message of JSON.
signal text_received(text: String)
## One whole frame of the compact encoding. If yours cannot carry those, turn off
## [member TurnstoneClient.compact].
signal frame_received(frame: PackedByteArray)
## It failed, or the other end closed it.
signal closed(cause: String)

## The most that one message may have, and that a WebSocket holds between two polls. Godot's own
## default is 64 KiB, which a large battle's state can pass.
const BUFFER_BYTES := 4 << 20


## Whether an address is of the server's web listener, and not of its TCP one.
static func is_web(address: String) -> bool:
	return address.begins_with("ws://") or address.begins_with("wss://")


## Starts to connect, without blocking.
func open(_address: String) -> void:
	pass


## Reads and writes what it can, without blocking.
func poll() -> void:
	pass


## Sends one whole message.
func send(_text: String) -> void:
	pass


func close() -> void:
	pass
