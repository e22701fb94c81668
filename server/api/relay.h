// In a cluster any node takes any call, and passes one about a player or a live battle to the node
// that has them. So a handler always finds its player at home, and never needs to ask where.
#pragma once

#include "server/api/calls/call.h"

// Runs the call's handler, here or on another node.
void relay_run(struct call *call);

// Starts taking the calls that other nodes pass on.
void relay_listen(admin *owner);
