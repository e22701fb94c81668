file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(bench ${sources})
target_link_libraries(bench PRIVATE
    turnstone_cli turnstone_client turnstone_import turnstone_battle turnstone_content
    turnstone_storage turnstone_trained_engine m)
target_compile_definitions(bench PRIVATE
    BENCH_SOURCE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}"
    BENCH_BUILD_FOLDER="${PROJECT_BINARY_DIR}")
add_dependencies(bench turnstone bench_floor)

add_executable(bench_floor floor/floor.c)
target_link_libraries(bench_floor PRIVATE turnstone_base PkgConfig::libuv)
