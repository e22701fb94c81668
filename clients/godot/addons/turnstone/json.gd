extends RefCounted
## JSON in which whole numbers are ints. Godot's own reads 1 as 1.0, which is another key in a
## dictionary, another case in a `match` and another word in a label.

# Beyond this, a float no longer holds every integer.
const _EXACT_MAX := 9007199254740992.0


## Returns null if the text is not JSON.
static func parse(text: String) -> Variant:
	var parser := JSON.new()
	return plain(parser.data) if parser.parse(text) == OK else null


static func stringify(value: Variant) -> String:
	return JSON.stringify(value, "", false, true)


## A deep copy in which whole numbers are ints, and a vector is the protocol's `{x, y}`.
static func plain(value: Variant) -> Variant:
	match typeof(value):
		TYPE_FLOAT:
			var number: float = value
			if number == floorf(number) and absf(number) <= _EXACT_MAX:
				return int(number)
		TYPE_VECTOR2, TYPE_VECTOR2I:
			return {"x": plain(value.x), "y": plain(value.y)}
		TYPE_ARRAY:
			var entries := []
			for entry: Variant in value:
				entries.append(plain(entry))
			return entries
		TYPE_DICTIONARY:
			var members := {}
			for key: Variant in value:
				members[str(key)] = plain(value[key])
			return members
	return value
