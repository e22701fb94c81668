extends RefCounted
## A typed view of a dictionary from the server. It copies nothing, so it shows later changes.
##
## A member that is absent reads as 0, false, empty or null; [method has] tells the two apart.

## What the server sent, with any members that this add-on does not know. Whole numbers are ints.
var data: Dictionary


func _init(members: Dictionary = {}) -> void:
	data = members


func _to_string() -> String:
	return JSON.stringify(data, "", false)


## Whether the server sent this member.
func has(member: String) -> bool:
	return data.has(member)


func _object(member: String, view: GDScript) -> Variant:
	return view.new(data[member]) if data.get(member) is Dictionary else null


func _list(member: String, into: Array, view: GDScript = null) -> Array:
	for entry: Variant in data.get(member, []):
		into.append(view.new(entry) if view else entry)
	return into
