# Installs what goes with the program: units, examples, the guides, the man page and completion.

if(NOT CMAKE_CROSSCOMPILING)
    add_custom_command(
        OUTPUT turnstone.1 completion.bash
        COMMAND turnstone manual > turnstone.1
        COMMAND turnstone completion bash > completion.bash
        DEPENDS turnstone)
    add_custom_target(manual ALL DEPENDS turnstone.1 completion.bash)

    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/turnstone.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/completion.bash RENAME turnstone
            DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()

# The units name the program in full, and `cmake --install --prefix` can still move it.
file(GLOB units CONFIGURE_DEPENDS *.service *.timer)
install(CODE "
    set(units \"${units}\")
    set(program_folder \"${CMAKE_INSTALL_BINDIR}\")
    set(scratch \"${CMAKE_CURRENT_BINARY_DIR}\")")
install(SCRIPT install_units.cmake)
install(FILES turnstone.sysusers RENAME turnstone.conf DESTINATION lib/sysusers.d)

install(FILES alerts.yml nginx.conf prometheus.yml turnstone.env
        DESTINATION ${CMAKE_INSTALL_DATADIR}/turnstone)
install(FILES ../README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)
install(DIRECTORY ../docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
