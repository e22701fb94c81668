pkg_check_modules(criterion REQUIRED IMPORTED_TARGET GLOBAL criterion)

# Adds a test that runs the command, with the program's path in $TURNSTONE_PROGRAM.
function(turnstone_add_test name)
    add_test(NAME ${name} COMMAND ${ARGN})

    # Criterion exits 0 after a leak unless ASan aborts.
    set(environment
        ASAN_OPTIONS=abort_on_error=1
        UBSAN_OPTIONS=print_stacktrace=1
        TURNSTONE_PROGRAM=${PROJECT_BINARY_DIR}/turnstone)
    set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT "${environment}")
endfunction()

# The same for a test that needs more than the C packages, which only `./dev test all` runs.
function(turnstone_add_external_test name)
    turnstone_add_test(${name} ${ARGN})
    set_tests_properties(${name} PROPERTIES LABELS external)
endfunction()

# Makes the Criterion program test_NAME of the C files in the calling folder.
function(turnstone_test_program name)
    file(GLOB sources CONFIGURE_DEPENDS *.c)
    add_executable(test_${name} ${sources})
    target_link_libraries(test_${name} PRIVATE PkgConfig::criterion ${ARGN})
    target_compile_options(test_${name} PRIVATE -Wno-missing-prototypes -Wno-conversion)
    target_compile_definitions(test_${name} PRIVATE
        TURNSTONE_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
        TURNSTONE_PROGRAM="${PROJECT_BINARY_DIR}/turnstone")
endfunction()

# The same, and adds it as a test.
function(turnstone_test name)
    turnstone_test_program(${name} ${ARGN})

    # Criterion loses timeouts with several jobs, so ctest runs whole programs side by side.
    turnstone_add_test(${name} $<TARGET_FILE:test_${name}> -j1)
endfunction()

turnstone_subfolders()
