turnstone_library(compiler turnstone_battle turnstone_cells PkgConfig::crypto PkgConfig::utf8proc)
turnstone_sources(compiler parser schema)
