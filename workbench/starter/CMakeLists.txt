pkg_check_modules(xlsxwriter REQUIRED IMPORTED_TARGET GLOBAL xlsxwriter)

turnstone_library(starter turnstone_content PkgConfig::xlsxwriter)
