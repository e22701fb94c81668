// The paged lists of players: a zone's, and one's friends, requests and blocks.
#pragma once

#include "server/core/requests.h"

// Ends with NULL.
extern const char *const player_list_scopes[];

request_handler player_list_handle;
