// Tickets: JSON Web Tokens by which the studio's backend vouches for a player. Only HS256 is taken,
// whatever a ticket's header asks for.
#pragma once

#include "base/json_read.h"

enum {
    TICKET_LEEWAY_MS = 30000, // For `nbf`, so that a backend's clock may run a little ahead.
};

// A zeroed ring is empty.
typedef struct ticket_keys {
    char **keys;
    size_t count;
} ticket_keys;

// Replaces the keys with copies of these.
void ticket_keys_set(ticket_keys *ring, const char *const *keys, size_t count);

// Returns the claims, to release with cJSON_Delete, if one of the keys signed the ticket, it is for
// this server and it is in force. Otherwise NULL.
cJSON *ticket_verify(const ticket_keys *ring, const char *ticket, int64_t unix_ms, failure *why);
