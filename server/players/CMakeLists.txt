turnstone_library(players turnstone_core PkgConfig::crypto)
