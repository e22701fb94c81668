add_test(NAME lint_checks COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/checks_test.sh)
