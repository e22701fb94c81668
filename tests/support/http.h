// Requests to the --admin port of a server of server.h, each on a connection of its own.
#pragma once

#include "tests/support/server.h"

typedef struct http_request {
    const char *method;  // NULL for GET.
    const char *token;   // NULL for none.
    const char *headers; // Further lines, each ending with CRLF, or NULL.
    const char *body;    // JSON in which ' stands for ", or NULL.
} http_request;

// It lives until the server ends.
typedef struct http_answer {
    int status;
    const char *head;
    const char *text;
    const cJSON *json; // NULL unless the text is JSON.
} http_answer;

// The path is a printf format: http_ask(&game, (http_request){.token = t}, "/v1/players/%s", id).
PRINTF_LIKE(3) http_answer http_ask(server *self, http_request request, const char *path, ...);

// Its two halves, for a test that acts meanwhile. The first returns the socket.
PRINTF_LIKE(3) int http_begin(const server *self, http_request request, const char *path, ...);
http_answer http_finish(server *self, int connected);

// Returns the answer's JSON, failing unless it has this status.
const cJSON *http_expect(int status, http_answer answer);

// Reads one sample from /metrics, such as "turnstone_refusals_total{code=\"banned\"}".
double http_metric(server *self, const char *sample);
