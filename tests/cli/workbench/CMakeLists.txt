turnstone_test(workbench test_support m)
turnstone_add_external_test(libreoffice ${CMAKE_CURRENT_SOURCE_DIR}/libreoffice_test.sh)
