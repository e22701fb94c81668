turnstone_library(protocol turnstone_base turnstone_battle m)
turnstone_sources(protocol compact json)
