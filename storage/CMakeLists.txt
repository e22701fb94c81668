option(TURNSTONE_POSTGRES "Run as a cluster on PostgreSQL, if libpq 14 or later is there" ON)

pkg_check_modules(lz4 REQUIRED IMPORTED_TARGET GLOBAL liblz4)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)
turnstone_library(storage turnstone_party PkgConfig::sqlite PkgConfig::crypto PkgConfig::lz4
                  PkgConfig::zstd)
turnstone_sources(storage sql schema operations operations/* sqlite)

file(GLOB_RECURSE migrations CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/schema schema/*.sql)
turnstone_embed(turnstone_storage storage_migrations ${CMAKE_CURRENT_SOURCE_DIR}/schema ${migrations})

if(TURNSTONE_POSTGRES)
    pkg_check_modules(libpq IMPORTED_TARGET GLOBAL libpq>=14)
endif()
file(GLOB postgres_sources CONFIGURE_DEPENDS postgres/*.c)
if(TURNSTONE_POSTGRES AND TARGET PkgConfig::libpq)
    list(FILTER postgres_sources EXCLUDE REGEX "/absent\\.c$")
    target_link_libraries(turnstone_storage PUBLIC PkgConfig::libpq)

    # Compiled and linted all the same, so that the build without libpq keeps working.
    add_library(turnstone_postgres_absent OBJECT postgres/absent.c)
    target_link_libraries(turnstone_postgres_absent PRIVATE PkgConfig::sqlite)
else()
    list(FILTER postgres_sources INCLUDE REGEX "/absent\\.c$")
endif()
target_sources(turnstone_storage PRIVATE ${postgres_sources})
