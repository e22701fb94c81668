file(GLOB page RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.html *.css *.svg src/*.js)

add_library(turnstone_admin_page STATIC)
turnstone_embed(turnstone_admin_page clients_admin_page ${CMAKE_CURRENT_SOURCE_DIR} ${page})
