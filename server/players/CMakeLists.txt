turnstone_library(players turnstone_core turnstone_keeping PkgConfig::crypto)
turnstone_sources(players accounts requests)
