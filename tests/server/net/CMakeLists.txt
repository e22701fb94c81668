turnstone_test(net turnstone_net)
