turnstone_test(accounts test_support)
target_sources(test_accounts PRIVATE ../backend/studio.c)
