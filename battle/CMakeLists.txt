turnstone_library(battle turnstone_base)
turnstone_sources(battle state formula decision report rules flow)

turnstone_subfolders()
