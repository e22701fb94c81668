// Reads one HTTP request, without I/O. The only user of http-parser.
#pragma once

#include "server/net/http.h"

typedef struct request_reader request_reader;

typedef enum request_progress {
    REQUEST_NEED_MORE,      // All the input has been taken.
    REQUEST_WANTS_CONTINUE, // Likewise, and the client waits for "100 Continue".
    REQUEST_COMPLETE,       // What follows the request is still in the input.
    REQUEST_REFUSED,        // The stream cannot go on.
} request_progress;

// Why a request is turned away. The texts are static.
typedef struct request_refusal {
    int http_code;
    const char *code;
    const char *message;
    const char *headers; // As in net_response.
} request_refusal;

typedef struct request_result {
    net_request request; // When complete, but for its `peer`.
    bool keep_alive;
    bool is_http_1_0;
    request_refusal refusal; // When refused.
} request_result;

// `limit` is asked once the head has been read, and before any of the body is kept.
request_reader *request_reader_new(net_body_limit *limit, void *context);
void request_reader_free(request_reader *reader);

// Takes bytes from the front of `input`. Not to be called again once complete or refused.
MUST_USE request_progress request_read(request_reader *reader, slice *input);

// Lives as long as the reader.
request_result *request_reader_result(request_reader *reader);

// Whether the line has the shape of "GET / HTTP/1.1".
bool request_line_is_http(slice line);

// Returns the standard phrase, such as "Not Found".
const char *request_phrase(int http_code);
