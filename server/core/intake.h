// A connection's requests on their way to a handler: parsed, held to the rate limit, charged to
// its share, and kept in order while an earlier one waits.
#pragma once

#include "server/core/requests.h"

// An input of core.h.
void intake_receive(struct core *core, session_id id, slice message);

// Continues the session's suspended request, unless the connection has gone.
void intake_resume(struct core *core, session_id id, const void *result);

// Whether one of its requests may have taken effect, and has yet to be answered.
bool intake_awaits_storage(const struct core *core, session_id id);

// For a continuation that has answered: takes the request that waits next, with no player, for the
// caller to suspend. Returns false if there is none, or it would be refused unread.
MUST_USE bool intake_take_next(struct core *core, session_id id, struct request *request);
