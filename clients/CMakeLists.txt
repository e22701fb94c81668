# A page's folder has a link to shared/, and that has one to the JavaScript SDK, so the page runs
# from its folder as it is.
set(files "")
foreach(page web admin workbench)
    set(patterns *.html *.svg *.css styles/*.css src/*.js src/*/*.js
                 shared/*.js shared/*/*.js shared/styles/*.css shared/sdk/src/*.js)
    list(TRANSFORM patterns PREPEND ${page}/)
    file(GLOB found RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS ${patterns})
    list(APPEND files ${found})
endforeach()

add_library(turnstone_pages STATIC)
turnstone_embed(turnstone_pages clients_%_page ${CMAKE_CURRENT_SOURCE_DIR} ${files})

turnstone_subfolders()
