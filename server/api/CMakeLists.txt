turnstone_library(admin turnstone_core turnstone_net turnstone_admin_page)

# The backend's handlers use this folder's calls, and are listed in its routes.
file(GLOB backend_sources CONFIGURE_DEPENDS backend/*.c)
target_sources(turnstone_admin PRIVATE ${backend_sources})
