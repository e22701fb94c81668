// Giving up. It ends the battle for a whole side, so each of its connected players must ask.
#pragma once

#include "server/core/requests.h"

extern const core_part surrender_part;

request_handler surrender_handle;
