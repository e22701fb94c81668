// Who may use the workbench: its own page, and off loopback only with a token.
#pragma once

#include "server/api/calls/secrets.h"
#include "server/net/request.h"

// A zeroed guard is that of loopback.
typedef struct guard {
    secrets tokens;
    const char *made_up; // The token, if it comes from no file.
} guard;

MUST_USE bool guard_open(guard *self, const char *listen, const char *token_file, failure *why);
void guard_close(guard *self);

// Each says why a request is refused, or NULL, and reads only its head. A visit asks for one of the
// page's own files, and a call for anything else.
const request_refusal *guard_judge_visit(const guard *self, const net_request *request);
const request_refusal *guard_judge_call(const guard *self, const net_request *request);
