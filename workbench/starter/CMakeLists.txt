turnstone_library(starter turnstone_content PkgConfig::libzip)
