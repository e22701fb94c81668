# It links none of the server's parts, so it builds only while the kernel needs none.
turnstone_test(kernel test_game turnstone_core)
