// The server as a whole: its health, its figures, reloading and draining.
#pragma once

#include "server/api/calls/call.h"

// Returns in one word why new players should go elsewhere, or NULL.
const char *node_unreadiness(const struct core *core, const admin_readings *readings);

void node_respond_health(net_exchange exchange);
void node_respond_readiness(const admin *self, net_exchange exchange);

call_handler node_handle_status;
call_handler node_handle_reload;
call_handler node_handle_drain;
call_handler node_handle_undrain;
