turnstone_library(api turnstone_cluster turnstone_net)
turnstone_sources(api calls backend operator)
