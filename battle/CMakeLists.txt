turnstone_library(battle turnstone_base)
turnstone_sources(battle state formula rules report)
turnstone_subfolders()
