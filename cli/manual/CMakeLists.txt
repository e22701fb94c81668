turnstone_command(manual)
