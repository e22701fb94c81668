// Approaching another player: whether they exist, are online, and are not blocked either way.
#pragma once

#include "server/core/requests.h"
#include "server/players/players.h"
#include "storage/operations/social/social.h"

// The request's `player` member, which its route has checked.
const char *contact_target(const struct request *request);

// Looks up the sender and the target. `next` gets a storage_relation.
void contact_await(struct request *request, request_continuation *next);

// As request_await, for an operation that writes. The write stands if the connection goes, so
// others must still hear of it: `next` then runs with replies that go nowhere and a body of only
// `player`.
storage_callback contact_await_change(struct request *request, request_continuation *next);

// Returns whether the relation's verdict is good, and otherwise refuses the request.
MUST_USE bool contact_check(const struct request *request, const storage_relation *relation);

// The same, but also refuses if the target is offline. Returns the target, or NULL. One on
// another node is a stand-in, of whom the relation's card says more.
struct player *contact_reach(const struct request *request, const storage_relation *relation);

int contact_level(const struct core *core, const storage_card *card);

// Opens a push whose `from` is this player.
buffer *contact_begin(struct core *core, const char *type, const struct player *from);
