// The table of every request: its members, what its sender must be, and its handler.
#pragma once

#include "protocol/members.h"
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

// Added to a route's sender with |.
enum {
    ROUTE_SENDER_BITS = 0xf,
    ROUTE_TURN = 0x10,          // Others in a battle may be waiting for it, so it goes first.
    ROUTE_ENTERS_BATTLE = 0x20, // It needs the sender's quota of battles.
    ROUTE_START = 0x40,         // It starts a battle at once, and runs as a SHARE_START.
    ROUTE_KEYED = 0x80,         // It is carried out once for each `key`.
    ROUTE_FEATURE_SHIFT = 8,
};

// Likewise: it is refused while this FEATURE_ is turned off.
#define ROUTE_OF(feature) (FEATURE_##feature << ROUTE_FEATURE_SHIFT)

typedef struct route {
    const char *type;
    unsigned traits;
    request_handler *handle;
    const member_rule *members;
} route;

// Ends with a zeroed entry.
extern const route routes[];
