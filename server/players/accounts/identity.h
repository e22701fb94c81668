// The studio's own players: their ids, and the name, level and portrait that its backend gives
// them.
#pragma once

#include "protocol/members.h"
#include "server/players/players.h"

enum {
    IDENTITY_LEVEL_MAX = 10000,
};

// The rules of an object's optional `name`, `level` and `portrait`.
#define IDENTITY_LEVEL                                                                             \
    { "level", MEMBER_INTEGER, .optional = true, .minimum = 1, .maximum = IDENTITY_LEVEL_MAX }
#define IDENTITY_MEMBERS                                                                           \
    {"name", MEMBER_LABEL, .optional = true, .minimum = 1, .maximum = PLAYER_NAME_LENGTH_MAX},     \
        IDENTITY_LEVEL, {                                                                          \
        "portrait", MEMBER_LABEL, .optional = true, .maximum = PORTRAIT_LENGTH_MAX                 \
    }

// Holds an object to those rules.
MUST_USE bool identity_check(const cJSON *object, failure *why);

// Whether the backend may make an account with this valid id, which its member `key` holds.
MUST_USE bool identity_check_new_id(const char *id, const char *key, failure *why);

// The name in a checked object; or else as much of the id as a name can hold.
const char *identity_name(const cJSON *object, const char *id, arena *pool);

// As players_draft, from a checked object.
struct player *identity_draft(struct core *core, const char *id, const cJSON *object);

// Adds what a checked object gives to an open one.
void identity_write(buffer *out, const cJSON *object);

// Stores what a checked object gives, and returns whether that changed anything.
bool identity_update(struct core *core, struct player *player, const cJSON *object);

// The same for a ticket's claims, whose name the player then cannot change. The second says whether
// there is anything to store.
bool identity_take_ticket(struct core *core, struct player *player, const cJSON *claims);
bool identity_differs(const struct player *player, const cJSON *claims);
