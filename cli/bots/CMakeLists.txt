turnstone_command(bots turnstone_client m)

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/scripts scripts/*.json)
turnstone_embed(turnstone_cli_bots bots_scripts ${CMAKE_CURRENT_SOURCE_DIR}/scripts ${scripts})
