turnstone_command(sim turnstone_sim)
