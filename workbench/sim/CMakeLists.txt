turnstone_library(sim turnstone_describe Threads::Threads m)
turnstone_embed(turnstone_sim sim_page ${CMAKE_CURRENT_SOURCE_DIR} report.css)
