turnstone_library(sim turnstone_cli_content Threads::Threads m)
turnstone_embed(turnstone_sim sim_page ${CMAKE_CURRENT_SOURCE_DIR} report.css)
