turnstone_library(base PkgConfig::cjson PkgConfig::utf8proc m)
