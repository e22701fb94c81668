file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c ../players/*.c ../battles/*.c ../social/*.c ../cluster/*.c ../assembly/*.c)
add_library(turnstone_core STATIC ${sources})
target_link_libraries(turnstone_core PUBLIC
    turnstone_protocol turnstone_storage turnstone_party turnstone_battle turnstone_stored
    PkgConfig::crypto)
