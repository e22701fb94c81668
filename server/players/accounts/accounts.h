// Logging in and out: guests, tickets, tokens, and the limit on new guests.
#pragma once

#include "server/core/requests.h"

#define ACCOUNTS_GUEST_PREFIX "guest:"

extern const core_part accounts_part;

request_handler accounts_handle_login;
request_handler accounts_handle_logout;

// Whether the account began as a guest's, which it may since have linked.
static inline bool accounts_is_guest(const char *id) {
    return strncmp(id, ACCOUNTS_GUEST_PREFIX, strlen(ACCOUNTS_GUEST_PREFIX)) == 0;
}

// Answers a login that has passed every check. An expiry of 0 is never.
void accounts_admit_with_new_token(const struct request *request, struct player *player,
                                   int64_t expires_unix_ms);

// Returns the claims of the request's `ticket`, to delete; or NULL, having refused the request.
cJSON *accounts_read_ticket(const struct request *request);

// From now on a ticket must be signed with one of these keys, which are copied.
void accounts_set_ticket_keys(struct core *core, const char *const *keys, size_t count);

// The reply to a login is open, and the listener may add members to it.
DECLARE_HOOK(void, answering_login, struct core *core, const struct player *player, buffer *out);
