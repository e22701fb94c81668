extends RefCounted
## Decodes one connection's frames of the compact encoding, which docs/compact.md in Turnstone's
## source specifies. It gives what json.gd would.

# The first of each run of tags.
enum Tag {
	NEAR_ENTRY = 96, FAR_ENTRY = 160, WIDE_NUMBER = 192, SHORT_LIST = 208, POSITIVE = 220,
	NEGATIVE = 225, NULL = 230, FALSE, TRUE, STRING, NUMBER_TEXT, LIST, OBJECT, RUN, RISING,
	DEFINE, HOLE, ECHO = 248,
}

const Json := preload("json.gd")

const NO_MESSAGE := &"no message"

const _FRAME_BYTES_MAX := 16 << 20
const _ENTRIES_MAX := 8192
const _DEPTH_MAX := 64
const _MESSAGE_VALUES_MAX := 1_000_000
const _DEFINITION_VALUES_MAX := 1024
const _DEFINITION_BYTES_MAX := 8192
const _VARINT_BYTES_MAX := 8
const _SPACE := 32
const _NUMBER := r"^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?\z"
const _SCALES: Array[int] = [1, 10, 100, 1000, 10_000]

# In an entry, a hole or an echo is a Vector2i of the first tag of its run and its register. An
# object is its `keys` and its `values`, so that the holes of a repeated key are all kept.
var _entries: Dictionary[int, Variant] = {}
var _registers := {}
var _bytes: PackedByteArray
var _at := 0
var _is_defining := false
var _values_left := 0
var _is_bad := false


## Returns the frame's message, [constant NO_MESSAGE] if it only defines, or null if it is bad.
func decode(frame: PackedByteArray) -> Variant:
	_bytes = frame
	_at = 0
	_is_bad = frame.size() > _FRAME_BYTES_MAX
	_registers.clear()

	_is_defining = true
	while not _is_bad and _at < frame.size() and frame[_at] == Tag.DEFINE:
		_at += 1
		_values_left = _DEFINITION_VALUES_MAX
		var number := _varint()
		if _require(number < _ENTRIES_MAX):
			var start := _at
			_entries[number] = _value(0)
			_require(_entries[number] is not Vector2i and _at - start <= _DEFINITION_BYTES_MAX)

	_is_defining = false
	_values_left = _MESSAGE_VALUES_MAX
	if _at == frame.size() and not _is_bad:
		return NO_MESSAGE
	var message: Variant = _value(0)
	return message if _require(message is Dictionary and _at == frame.size()) else null


# Returns whether the frame is still good. Once it is not, every loop ends.
func _require(condition: bool) -> bool:
	_is_bad = _is_bad or not condition
	return not _is_bad


func _count(values: int) -> bool:
	_values_left -= values
	return _require(_values_left >= 0)


func _byte() -> int:
	if not _require(_at < _bytes.size()):
		return 0
	_at += 1
	return _bytes[_at - 1]


func _varint() -> int:
	var number := 0
	for place in _VARINT_BYTES_MAX:
		var byte := _byte()
		number |= (byte & 127) << (7 * place)
		if byte < 128:
			return number if _require(number < 1 << 53) else 0
	_is_bad = true
	return 0


func _text() -> String:
	var length := _varint()
	if not _require(length <= _bytes.size() - _at):
		return ""
	_at += length
	# Godot would drop a byte order mark at the very start, and it mends what is not UTF-8.
	var bytes := PackedByteArray([_SPACE]) + _bytes.slice(_at - length, _at)
	var text := bytes.get_string_from_utf8()
	_require(text.to_utf8_buffer() == bytes)
	return text.substr(1)


func _scaled(number: int, decimals: int) -> Variant:
	var quotient := float(number) / _SCALES[decimals]
	if number % _SCALES[decimals] == 0:
		return int(quotient)
	return quotient


func _value(depth: int) -> Variant:
	var tag := _byte()
	if tag >= Tag.NEAR_ENTRY and tag < Tag.FAR_ENTRY:
		return _entry(tag - Tag.NEAR_ENTRY, depth)
	if tag >= Tag.FAR_ENTRY and tag < Tag.WIDE_NUMBER:
		return _entry((tag - Tag.FAR_ENTRY) * 256 + _byte(), depth)

	if not _count(1) or tag < Tag.NEAR_ENTRY:
		return tag
	if tag < Tag.SHORT_LIST:
		return (tag - Tag.WIDE_NUMBER) * 256 + _byte()
	if tag < Tag.POSITIVE:
		return _list(tag - Tag.SHORT_LIST, depth)
	if tag < Tag.NEGATIVE:
		return _scaled(_varint(), tag - Tag.POSITIVE)
	if tag < Tag.NULL:
		return _scaled(-_varint(), tag - Tag.NEGATIVE)
	if tag >= Tag.HOLE:
		_require(_is_defining)
		return Vector2i(Tag.HOLE if tag < Tag.ECHO else Tag.ECHO, tag % 8)
	return _value_of_single_tag(tag, depth)


func _value_of_single_tag(tag: int, depth: int) -> Variant:
	match tag:
		Tag.FALSE, Tag.TRUE:
			return tag == Tag.TRUE
		Tag.STRING:
			return _text()
		Tag.NUMBER_TEXT:
			var text := _text()
			_require(RegEx.create_from_string(_NUMBER).search(text) != null)
			return Json.parse(text)
		Tag.LIST:
			return _list(_varint(), depth)
		Tag.OBJECT:
			return _object(_varint(), depth)
		Tag.RUN:
			var first := _byte()
			var length := _byte()
			_require(depth < _DEPTH_MAX and _count(length))
			return range(first, first + length)
		Tag.RISING:
			return _rising(_varint(), depth)
	_require(tag == Tag.NULL)
	return null


func _list(length: int, depth: int) -> Array:
	var list := []
	while _require(depth < _DEPTH_MAX) and list.size() < length:
		list.append(_value(depth + 1))
	return list


func _rising(length: int, depth: int) -> Array:
	var list := []
	var sum := 0
	while _require(depth < _DEPTH_MAX) and list.size() < length and _count(1):
		sum += _varint()
		list.append(_scaled(sum, 4))
	return list


func _object(pairs: int, depth: int) -> Dictionary:
	var keys: Array[String] = []
	var values := []
	while _require(depth < _DEPTH_MAX) and keys.size() < pairs:
		_values_left += 1 # A key is not counted.
		var key: Variant = _value(depth + 1)
		if _require(key is String):
			keys.append(key)
			values.append(_value(depth + 1))
	if _is_defining:
		return {"keys": keys, "values": values}

	var members := {}
	for at in keys.size():
		members[keys[at]] = values[at]
	return members


func _entry(number: int, depth: int) -> Variant:
	var entry: Variant = _entries.get(number)
	if not _require(entry is String if _is_defining else _entries.has(number)):
		return null
	return _fill(entry, depth)


func _fill(part: Variant, depth: int) -> Variant:
	if part is Vector2i:
		var mark: Vector2i = part
		if mark.x == Tag.HOLE:
			_registers[mark.y] = _value(depth)
			return _registers[mark.y]
		part = _registers.get(mark.y)
		_require(part is int or part is float)

	if not _count(1):
		return null
	if part is Array and _require(depth < _DEPTH_MAX):
		var list := []
		for entry: Variant in part:
			list.append(_fill(entry, depth + 1))
		return list
	if part is Dictionary and _require(depth < _DEPTH_MAX):
		var members := {}
		var keys: Array[String] = part["keys"]
		var values: Array = part["values"]
		for at in keys.size():
			members[keys[at]] = _fill(values[at], depth + 1)
		return members
	return part
