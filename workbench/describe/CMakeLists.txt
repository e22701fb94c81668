pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)

turnstone_library(describe turnstone_content turnstone_import turnstone_protocol PkgConfig::libzip m)
