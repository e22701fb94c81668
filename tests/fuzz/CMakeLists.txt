# Each NAME.c here is a libFuzzer target, fuzz_NAME. Other builds give it a plain main in place of
# libFuzzer, and run it over seeds/NAME/ as a test.

get_property(libraries GLOBAL PROPERTY TURNSTONE_LIBRARIES)

if(TURNSTONE_LIBFUZZER)
    add_library(fuzz_driver INTERFACE)
    target_link_options(fuzz_driver INTERFACE -fsanitize=fuzzer)
else()
    add_library(fuzz_driver STATIC driver/main.c)
    target_link_libraries(fuzz_driver PRIVATE turnstone_base)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_executable(fuzz_${name} ${source})
    target_link_libraries(fuzz_${name} PRIVATE fuzz_driver turnstone_games ${libraries})
    target_compile_definitions(fuzz_${name} PRIVATE TURNSTONE_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

    if(NOT TURNSTONE_LIBFUZZER)
        turnstone_add_test(fuzz_${name} $<TARGET_FILE:fuzz_${name}>
                           ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name})
    endif()
endforeach()

target_link_libraries(fuzz_messages PRIVATE test_game turnstone_assembly)
