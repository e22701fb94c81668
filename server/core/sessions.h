// Connections: who each is, their deadlines, and how they end. intake.h takes their requests.
#pragma once

#include "server/core/requests.h"
#include "storage/operations/players/accounts.h"

// A new session, which has sent nothing yet.
DECLARE_HOOK(void, connected, struct core *core, session_id id);

// The inputs of core.h.
session_id sessions_connect(struct core *core, void *link, uint64_t address);
void sessions_alive(struct core *core, session_id id);
void sessions_hang_up(struct core *core, session_id id);
void sessions_disconnect(struct core *core, session_id id);

// The player, if there is one, goes offline now. The goodbye follows what is already due.
void sessions_dismiss(struct core *core, session_id id, goodbye_reason reason);

// The same with `kicked`, and the goodbye says that a ban is why.
void sessions_dismiss_banned(struct core *core, session_id id);

// The same with `replaced`, and the goodbye says whether a transfer code has taken the account.
void sessions_dismiss_replaced(struct core *core, session_id id, bool transferred);

// Dismisses it with `goodbye moved`. `web` may be empty.
void sessions_redirect(struct core *core, session_id id, const char *tcp, const char *web);

// Closes the connection now, and drops what waits for it in the outbox. It hears `moved`, or
// `shutdown` if `tcp` is empty. Its player stays online until it is retired.
void sessions_cut(struct core *core, session_id id, const char *tcp, const char *web);

// Ends the part in the game of a session that exists, without a word to its client.
void sessions_retire(struct core *core, session_id id);

// Marks the session as logged in. `player_id` must last as long as it is, and `digest` is of the
// token that `logout` revokes.
void sessions_bind(struct core *core, session_id id, struct player *player, const char *player_id,
                   const uint8_t digest[STORAGE_DIGEST_BYTES]);

// Undoes that without telling `session_ended`. Returns the player, or NULL if there was none.
struct player *sessions_unbind(struct core *core, session_id id);

// The session that the player was bound to takes no further part in the game.
DECLARE_HOOK(void, session_ended, struct core *core, struct player *player);

// Of a session that exists.
const uint8_t *sessions_token_digest(const struct core *core, session_id id);
uint64_t sessions_address(const struct core *core, session_id id);

// From now on the session, which must exist, is sent the compact encoding.
void sessions_use_compact(struct core *core, session_id id);

// What its decoder has been sent; or NULL if it takes JSON or has gone.
struct compact_peer *sessions_compact_peer(const struct core *core, session_id id);

// Whether a suspended request of its would be continued.
bool sessions_is_open(const struct core *core, session_id id);

// Whether it exists and has a suspended request.
bool sessions_is_suspended(const struct core *core, session_id id);

// Goes through all sessions, from 0 back to 0.
session_id sessions_next(const struct core *core, session_id after);

// A small number that no two sessions have at the same time, for tables by session.
static inline uint32_t sessions_index(session_id id) {
    return (uint32_t)id;
}

// NULL once the connection has gone or been cut.
void *sessions_link(const struct core *core, session_id id);

size_t sessions_count(const struct core *core);
size_t sessions_online_count(const struct core *core);

// For core.c.
void sessions_open(struct core *core);
void sessions_stop(struct core *core);
void sessions_close(struct core *core);
