# An interpreter gains from knowing which of its branches are taken. So an optimised build by gcc
# compiles the engine and its records' encodings once to count them while train.c plays, and again with
# those counts. A program that links turnstone_trained_engine has that code in place of the libraries'.

add_executable(train_engine train.c)
target_link_libraries(train_engine PRIVATE turnstone_content turnstone_protocol)

if(NOT CMAKE_C_COMPILER_ID STREQUAL "GNU" OR TURNSTONE_WERROR OR
   NOT CMAKE_BUILD_TYPE STREQUAL "RelWithDebInfo" OR CMAKE_CROSSCOMPILING)
    add_library(turnstone_trained_engine INTERFACE)
    return()
endif()

set(counts ${CMAKE_CURRENT_BINARY_DIR}/counts)
get_target_property(sources turnstone_battle SOURCES)
list(FILTER sources INCLUDE REGEX "/battle/[^/]+/[^/]+\\.c$")
foreach(encoding json/battle_json compact/encoder compact/flatten compact/splitter
        compact/dictionary)
    list(APPEND sources ${PROJECT_SOURCE_DIR}/protocol/${encoding}.c)
endforeach()
foreach(source IN LISTS sources ITEMS ${CMAKE_CURRENT_SOURCE_DIR}/train.c)
    # Both compilations must give a file's counts the same name.
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${source})
    string(MAKE_C_IDENTIFIER ${name} name)
    set_property(SOURCE ${source} PROPERTY COMPILE_OPTIONS -dumpbase ${counts}/${name})
endforeach()

target_sources(train_engine PRIVATE ${sources})
target_compile_options(train_engine PRIVATE -O3 -fprofile-generate)
target_link_options(train_engine PRIVATE -fprofile-generate)
add_custom_command(
    OUTPUT trained
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${counts}
    COMMAND train_engine
    COMMAND ${CMAKE_COMMAND} -E touch trained
    DEPENDS train_engine)
add_custom_target(engine_counts DEPENDS trained)

# Code that no built-in game runs is optimised as it would be without counts.
add_library(turnstone_trained_engine OBJECT ${sources})
target_link_libraries(turnstone_trained_engine PUBLIC turnstone_base)
target_compile_options(turnstone_trained_engine PRIVATE
    -O3 -fprofile-use -fprofile-partial-training -Wno-missing-profile)
set_property(TARGET turnstone_trained_engine PROPERTY INTERPROCEDURAL_OPTIMIZATION ON)
add_dependencies(turnstone_trained_engine engine_counts)
