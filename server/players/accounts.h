// Logging in and out: guests, tickets, tokens, and the limit on new guests.
#pragma once

#include "server/cluster/mail.h"

#define ACCOUNTS_GUEST_PREFIX "guest:"

extern const core_part accounts_part;

request_handler accounts_handle_login;
request_handler accounts_handle_logout;

// For a ticket that was shown to another node.
letter_handler accounts_handle_identity;
