pkg_check_modules(libedit REQUIRED IMPORTED_TARGET GLOBAL libedit)

turnstone_command(play turnstone_client turnstone_narration PkgConfig::libedit m)
