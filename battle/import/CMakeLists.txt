pkg_check_modules(libzip REQUIRED IMPORTED_TARGET GLOBAL libzip)
pkg_check_modules(expat REQUIRED IMPORTED_TARGET GLOBAL expat)
find_library(CSV_LIBRARY csv REQUIRED)

turnstone_library(import turnstone_stored PkgConfig::libzip PkgConfig::expat ${CSV_LIBRARY})
turnstone_subfolders()
