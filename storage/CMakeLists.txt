turnstone_library(storage turnstone_party PkgConfig::sqlite PkgConfig::crypto)

file(GLOB migrations CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/schema schema/*.sql)
turnstone_embed(turnstone_storage storage_migrations ${CMAKE_CURRENT_SOURCE_DIR}/schema ${migrations})
