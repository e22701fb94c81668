pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)

turnstone_command(content turnstone_content turnstone_compiler turnstone_protocol PkgConfig::libzip m)
