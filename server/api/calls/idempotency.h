// The Idempotency-Key header: a repeat of a request gets the first one's answer and does nothing,
// and the same key with another request is a conflict.
#pragma once

#include "server/api/calls/call.h"
#include "storage/operations/players/keyed.h"

enum {
    IDEMPOTENCY_KEY_LENGTH_MAX = 255,
};

// Fills in all of the key but its subject; or refuses the call. Two requests have the same digest
// if their routes, paths and bodies mean the same, whatever the spacing and the order of members.
MUST_USE bool idempotency_read(struct call *call, storage_key *key);

// Returns true if the earlier use of the key was for the same request, and otherwise refuses.
MUST_USE bool idempotency_check_repeat(struct call *call, const storage_key *key,
                                       const storage_key *earlier);

// Stores the key, which storage did not have when it was read.
void idempotency_claim(struct call *call, const storage_key *key);

// Whether another call has claimed this one's key, perhaps after this one's read was
// queued.
bool idempotency_is_claimed(const struct call *call);

// Whether the text can be a key.
bool idempotency_is_valid(const char *name);
