turnstone_library(api turnstone_core turnstone_net)
turnstone_sources(api calls backend operator)
