// The table of every request: its fields, what its sender must be, and its handler.
#pragma once

#include "protocol/fields.h"
#include "server/core/requests.h"

// Each implies a login, except the first.
typedef enum route_sender {
    ROUTE_ANYONE,
    ROUTE_PLAYER,
    ROUTE_PLAYER_AT_PEACE, // Not in a battle.
    ROUTE_FIGHTER,
    ROUTE_MEMBER,
    ROUTE_LEADER,
    ROUTE_LEADER_OR_ALONE,
} route_sender;

typedef struct route {
    const char *type;
    route_sender sender;
    request_handler *handle;
    const field *fields;
} route;

// Ends with a zeroed entry.
extern const route routes[];

// Checks the type, the login, the fields, the role and the tables, in that order, and calls the
// handler.
void routes_dispatch(struct request *request);
