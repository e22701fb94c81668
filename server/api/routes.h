// The table of every route under /v1/: who may call it, its fields, and its handler.
// docs/openapi.json describes the same routes.
#pragma once

#include "protocol/members.h"
#include "server/api/call.h"

// Each includes those before it.
typedef enum admin_rights {
    RIGHTS_NONE,
    RIGHTS_BACKEND,
    RIGHTS_ADMIN,
} admin_rights;

typedef struct admin_route {
    const char *method;
    const char *pattern; // A {name} stands for one segment. {player} must be a player's id.
    call_handler *handle;
    admin_rights rights;
    const member_rule *query; // Strings, choices and integers.
    const member_rule *body;
    bool urgent; // It tells nothing that a crash could undo, so it does not wait for storage.
    bool gathers_players; // Those in its body's `players` must be on one node.
} admin_route;

// Ends with a zeroed entry.
extern const admin_route admin_routes[];

// Returns NULL if the path does not fit the route's pattern; else its decoded parameters, as an
// object to release with cJSON_Delete.
cJSON *admin_route_match(const admin_route *route, const char *path);
