turnstone_test(core test_support)

# These share this folder's fixture, and tests/cluster runs the whole program on PostgreSQL too.
file(GLOB sources CONFIGURE_DEPENDS ../players/*.c ../battles/*.c)
target_sources(test_core PRIVATE ${sources})
