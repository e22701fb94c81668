extends SceneTree
## Usage: decode.gd -- CORPUS
##
## Decodes a file that tests/clients/support/corpus.js has written. It prints each frame that gives
## something else than its JSON does, and then how many passed.

const Compact := preload("res://addons/turnstone/compact.gd")
const Json := preload("res://addons/turnstone/json.gd")


func _initialize() -> void:
	var decoder := Compact.new()
	var passed := 0
	for line in FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0]).split("\n"):
		if line.is_empty():
			decoder = Compact.new()
			continue

		# What must be refused is written "!", which parses as null.
		var json := line.get_slice("\t", 1)
		var expected: Variant = Compact.NO_MESSAGE if json.is_empty() else Json.parse(json)
		var decoded: Variant = decoder.decode(line.get_slice("\t", 0).hex_decode())
		# Both ways tell an int from a float. The first can go deeper, and the second ignores order.
		if var_to_bytes(decoded) == var_to_bytes(expected) or [decoded] == [expected]:
			passed += 1
		else:
			print("%s gives %s" % [line.right(400), Json.stringify(decoded).left(400)])
	print("%d passed" % passed)
	quit()
