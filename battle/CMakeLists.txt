turnstone_library(battle turnstone_base)
turnstone_sources(battle geometry state saving formula decision report rules flow)

turnstone_subfolders()
