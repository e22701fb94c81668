# web/sdk is a link to the JavaScript SDK, so that the page runs from its folder as it is.
set(root ${CMAKE_CURRENT_SOURCE_DIR}/web)
file(GLOB page RELATIVE ${root} CONFIGURE_DEPENDS
     web/*.html web/*.svg web/styles/*.css web/src/*.js web/src/*/*.js web/sdk/src/*.js)

add_library(turnstone_clients STATIC)
turnstone_embed(turnstone_clients clients_web_page ${root} ${page})

turnstone_subfolders()
