// What is held about a player: exporting it, deleting it, and pruning guests who never played.
#pragma once

#include "server/api/calls/call.h"

call_handler privacy_handle_export;
call_handler privacy_handle_delete;
call_handler privacy_handle_prune;
