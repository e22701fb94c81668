add_library(turnstone_cli STATIC console.c options.c)
target_link_libraries(turnstone_cli PUBLIC turnstone_base)

add_executable(turnstone main.c)
target_link_libraries(turnstone PRIVATE turnstone_cli turnstone_trained_engine)
install(TARGETS turnstone)

# Makes the library turnstone_cli_NAME of the calling folder, as a part of the program.
function(turnstone_command name)
    turnstone_library(cli_${name} turnstone_cli ${ARGN})
    target_link_libraries(turnstone PRIVATE turnstone_cli_${name})
endfunction()

turnstone_subfolders()
