pkg_check_modules(criterion REQUIRED IMPORTED_TARGET GLOBAL criterion)

# Makes the Criterion program test_NAME of the C files in the calling folder.
function(turnstone_test name)
    file(GLOB sources CONFIGURE_DEPENDS *.c)
    add_executable(test_${name} ${sources})
    target_link_libraries(test_${name} PRIVATE PkgConfig::criterion ${ARGN})
    target_compile_options(test_${name} PRIVATE -Wno-missing-prototypes -Wno-conversion)
    target_compile_definitions(test_${name} PRIVATE
        TURNSTONE_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
        TURNSTONE_PROGRAM="${PROJECT_BINARY_DIR}/turnstone")

    # Criterion loses timeouts with several jobs, and exits 0 on a leak unless ASan aborts.
    add_test(NAME ${name} COMMAND test_${name} -j1)
    set_tests_properties(${name} PROPERTIES
        TIMEOUT 600
        ENVIRONMENT "ASAN_OPTIONS=abort_on_error=1;UBSAN_OPTIONS=print_stacktrace=1")
endfunction()

turnstone_subfolders()
