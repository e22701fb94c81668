extends SceneTree
## Usage: visit.gd -- CERTIFICATE ADDRESS...
##
## At each address it logs in, reads the catalog, starts a battle and logs out, trusting the
## certificate unless that is "". For each it prints what it saw, as JSON. An address that begins
## with `browser+` is reached through the socket of web exports.

const BrowserSocket := preload("res://addons/turnstone/sockets/browser_socket.gd")

var _has_had_frame := false


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	for address in arguments.slice(1):
		var client := TurnstoneClient.new()
		client.address = address.trim_prefix("browser+")
		if client.address != address:
			client.make_socket = func(_to: String) -> TurnstoneSocket: return BrowserSocket.new()
		if not arguments[0].is_empty():
			var certificate := X509Certificate.new()
			certificate.load(arguments[0])
			client.tls_options = TLSOptions.client(certificate)
		client.make_socket = _watched.bind(client.make_socket)
		_has_had_frame = false
		root.add_child(client)
		print(JSON.stringify(await _visit(client)))
		client.queue_free()
	quit()


func _watched(address: String, make_socket: Callable) -> TurnstoneSocket:
	var socket: TurnstoneSocket = make_socket.call(address)
	socket.frame_received.connect(func(_frame: PackedByteArray) -> void: _has_had_frame = true)
	return socket


func _visit(client: TurnstoneClient) -> Dictionary:
	var login := await client.login({"name": "月 Ann"})
	if login.error != null:
		return {"error": login.error.message}

	var seen := {"name": login.player.name, "level": str(login.player.data.level)}
	client.status_changed.connect(
		func(_status: TurnstoneClient.Status, reason: String) -> void: seen["reason"] = reason
	)
	var catalog := await client.requests.catalog_get()
	seen["first_unit"] = catalog.tables.units[0].name.sha256_text()
	if not (await client.requests.battle_start_send("forest")).battle.is_empty():
		await client.battle_prompt
	seen["compact"] = _has_had_frame
	client.requests.logout()
	await client.status_changed
	return seen
