extends SceneTree
## Makes an error of every warning that Godot gives by default, and of all that is untyped or
## unsafe, in add-ons too.

const WARNINGS := "debug/gdscript/warnings/"
const WARN := 1
const ERROR := 2


func _initialize() -> void:
	for property in ProjectSettings.get_property_list():
		var setting: String = property.name
		var name := setting.trim_prefix(WARNINGS)
		var is_about_types := name.begins_with("un") and ProjectSettings.get_setting(setting) is int
		if name != setting and (is_about_types or is_same(ProjectSettings.get_setting(setting), WARN)):
			ProjectSettings.set_setting(setting, ERROR)

	# The first is the setting's name before Godot 4.6.
	ProjectSettings.set_setting(WARNINGS + "exclude_addons", false)
	ProjectSettings.set_setting(WARNINGS + "directory_rules", {"res://addons": 1})
	quit(ProjectSettings.save())
