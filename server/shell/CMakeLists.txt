option(TURNSTONE_SYSTEMD "Tell systemd of readiness and answer its watchdog, if libsystemd is there" ON)

turnstone_library(shell turnstone_assembly turnstone_api turnstone_content Threads::Threads)

if(TURNSTONE_SYSTEMD)
    pkg_check_modules(systemd IMPORTED_TARGET GLOBAL libsystemd)
endif()
if(TURNSTONE_SYSTEMD AND TARGET PkgConfig::systemd)
    target_link_libraries(turnstone_shell PUBLIC PkgConfig::systemd)
    target_compile_definitions(turnstone_shell PUBLIC TURNSTONE_HAS_SYSTEMD)
endif()
