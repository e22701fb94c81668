turnstone_library(battle turnstone_base)
turnstone_subfolders()
