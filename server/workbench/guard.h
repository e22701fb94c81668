// Who may use the workbench: its own page, and off loopback only with a token.
#pragma once

#include "server/api/calls/secrets.h"
#include "server/net/http.h"

// A zeroed guard is that of loopback.
typedef struct guard {
    secrets tokens;
    const char *made_up; // The token, if it comes from no file.
} guard;

MUST_USE bool guard_open(guard *self, const char *listen, const char *token_file, failure *why);
void guard_close(guard *self);

// Each refuses the request and returns false, or leaves it to be answered. Every request must pass
// the first, and those for anything but the page's own files the second too.
bool guard_admits_host(const guard *self, const net_request *request, net_exchange exchange);
bool guard_admits_call(const guard *self, const net_request *request, net_exchange exchange);
