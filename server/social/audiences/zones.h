// Where online players are. All are in the world, and each may be in one zone, which is any name.
#pragma once

#include "server/core/requests.h"
#include "server/social/audiences/rooms.h"

enum {
    ZONE_NAME_LENGTH_MAX = 64,
};

extern const core_part zones_part;

// The player's zone, or NULL.
const char *zones_of(const struct core *core, const struct player *player);

// Who is in the zone; or in the whole world, if `zone` is NULL.
const room *zones_players(const struct core *core, const char *zone);

request_handler zones_handle_enter;
request_handler zones_handle_leave;
