cmake_minimum_required(VERSION 3.25)
project(turnstone VERSION 2.0.0 LANGUAGES C)

option(TURNSTONE_TESTS "Build the tests, which need Criterion" OFF)
option(TURNSTONE_WERROR "Treat warnings as errors" OFF)
option(TURNSTONE_LIBFUZZER "Link the fuzz targets with libFuzzer, which needs clang" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()

# Assertions state invariants, and stay in every kind of build.
foreach(type RELEASE RELWITHDEBINFO MINSIZEREL)
    string(REPLACE "-DNDEBUG" "" CMAKE_C_FLAGS_${type} "${CMAKE_C_FLAGS_${type}}")
endforeach()

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(cjson REQUIRED IMPORTED_TARGET GLOBAL libcjson)
pkg_check_modules(libuv REQUIRED IMPORTED_TARGET GLOBAL libuv)
pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET GLOBAL sqlite3)
pkg_check_modules(crypto REQUIRED IMPORTED_TARGET GLOBAL libcrypto)
pkg_check_modules(ssl REQUIRED IMPORTED_TARGET GLOBAL libssl)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)

# Neither of these has a pkg-config file.
find_library(WSLAY_LIBRARY wslay REQUIRED)
find_library(HTTP_PARSER_LIBRARY http_parser REQUIRED)

include_directories(${PROJECT_SOURCE_DIR})
add_compile_definitions(_GNU_SOURCE TURNSTONE_VERSION="${PROJECT_VERSION}")
add_compile_options(
    -Wall -Wextra -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla -Wwrite-strings
    -Wstrict-prototypes -Wmissing-prototypes
    $<$<BOOL:${TURNSTONE_WERROR}>:-Werror>)

if(NOT CMAKE_BUILD_TYPE STREQUAL "Debug")
    add_compile_options(-fno-plt -fstack-protector-strong -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2)
    add_link_options(LINKER:-z,relro,-z,now)
endif()

# Makes the library turnstone_NAME of the C files in the calling folder.
function(turnstone_library name)
    file(GLOB sources CONFIGURE_DEPENDS *.c)
    add_library(turnstone_${name} STATIC ${sources})
    target_link_libraries(turnstone_${name} PUBLIC ${ARGN})
    set_property(GLOBAL APPEND PROPERTY TURNSTONE_LIBRARIES turnstone_${name})
endfunction()

# Adds the C files of these folders to the library turnstone_NAME.
function(turnstone_sources name)
    list(TRANSFORM ARGN APPEND /*.c OUTPUT_VARIABLE patterns)
    file(GLOB sources CONFIGURE_DEPENDS ${patterns})
    target_sources(turnstone_${name} PRIVATE ${sources})
endfunction()

# Builds the given files, named relative to ROOT, into TARGET as `const file_set SYMBOL`. With a %
# in SYMBOL, each folder in ROOT is a set, with its name for the %. Equal files are stored once.
function(turnstone_embed target symbol root)
    string(MAKE_C_IDENTIFIER ${symbol} stem)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${stem}.c)
    set(script ${PROJECT_SOURCE_DIR}/base/embed.cmake)
    list(TRANSFORM ARGN PREPEND ${root}/ OUTPUT_VARIABLE inputs)
    add_custom_command(
        OUTPUT ${output}
        COMMAND ${CMAKE_COMMAND} -DSYMBOL=${symbol} -DROOT=${root} "-DNAMES=${ARGN}"
                -DOUTPUT=${output} -P ${script}
        DEPENDS ${inputs} ${script}
        VERBATIM)
    target_sources(${target} PRIVATE ${output})
endfunction()

# Adds each folder below the calling one that has a CMakeLists.txt.
function(turnstone_subfolders)
    file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH folder)
        add_subdirectory(${folder})
    endforeach()
endfunction()

foreach(folder base battle party protocol storage content workbench clients server cli deploy)
    add_subdirectory(${folder})
endforeach()

# Every turn runs through these, and gcc joins their small functions across files as it links. A
# build that is for warnings does without, because the optimiser's would not be seen.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND NOT TURNSTONE_WERROR)
    foreach(name base protocol core players battles assembly net)
        set_property(TARGET turnstone_${name} PROPERTY INTERPROCEDURAL_OPTIMIZATION_RELWITHDEBINFO ON)
    endforeach()
endif()

if(TURNSTONE_TESTS)
    enable_testing()
    add_subdirectory(tests)
else()
    add_subdirectory(tests/bench EXCLUDE_FROM_ALL)
endif()
