extends SceneTree
## Compiles every script of the project, and prints how many there are.


func _initialize() -> void:
	print(_load_all("res://"))
	quit()


func _load_all(folder: String) -> int:
	var count := 0
	for file in DirAccess.get_files_at(folder):
		if file.ends_with(".gd") and load(folder.path_join(file)) != null:
			count += 1
	for child in DirAccess.get_directories_at(folder):
		count += _load_all(folder.path_join(child))
	return count
