turnstone_test(party turnstone_party)
