// The opening handshake of WebSocket (RFC 6455, section 4.2), without I/O.
#pragma once

#include "server/net/request.h"

// Checks a list of allowed origins as net_settings describes it. `origins` may be NULL.
MUST_USE bool upgrade_check_origins(const char *origins, failure *why);

// Returns why the request may not become a WebSocket, or NULL if it may.
const request_refusal *upgrade_check(const request_result *result, const char *origins);

// Appends the response to a request that upgrade_check has passed.
void upgrade_write_acceptance(buffer *out, const net_request *request);
