// The table of every route under /v1/: who may call it, its members, and its handler.
// docs/openapi.json describes the same routes.
#pragma once

#include "server/api/calls/call.h"

// Ends with a zeroed entry.
extern const admin_route admin_routes[];

// Returns NULL if the path does not fit the route's pattern; else its decoded parameters, as an
// object to release with cJSON_Delete.
cJSON *admin_route_match(const admin_route *route, const char *path);
