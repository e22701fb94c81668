turnstone_library(cells turnstone_base PkgConfig::utf8proc)
