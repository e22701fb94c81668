// Finding a player by name, whether they are online or not.
#pragma once

#include "server/api/calls/call.h"

call_handler search_handle_accounts;
