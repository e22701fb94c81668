turnstone_library(compiler turnstone_battle turnstone_tables PkgConfig::crypto PkgConfig::utf8proc)
