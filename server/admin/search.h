// Finding a player by name, whether they are online or not.
#pragma once

#include "server/admin/call.h"

call_handler search_handle_accounts;
