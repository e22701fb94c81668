// Lets a backend name a linked guest by its own id for them, as it does any other of its players.
#pragma once

#include "server/api/calls/call.h"

// Puts the guest's id in place of each linked one in the call's path or its `players`, and then
// calls `next`.
void links_resolve(struct call *call, call_handler *next);
