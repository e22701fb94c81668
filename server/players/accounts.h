// Logging in and out: guests, tickets, tokens, and the limit on new guests.
#pragma once

#include "server/core/requests.h"

#define ACCOUNTS_GUEST_PREFIX "guest:"

extern const core_part accounts_part;

request_handler accounts_handle_login;
request_handler accounts_handle_logout;

// From now on a ticket must be signed with one of these keys, which are copied.
void accounts_set_ticket_keys(struct core *core, const char *const *keys, size_t count);

// The reply to a login is open, and the listener may add members to it.
DECLARE_HOOK(void, answering_login, struct core *core, const struct player *player, buffer *out);
