// A small HTTP/1.1 server on the sockets of net.h: keep-alive, chunked bodies, pipelining and
// Expect: 100-continue. A connection's next request waits until the one before it is answered.
#pragma once

#include "server/net/net.h"

enum {
    NET_HEAD_BYTES_MAX = 16 * 1024,
    NET_HEADERS_MAX = 64,
    NET_BODY_BYTES_MAX = 1024 * 1024,
    NET_HTTP_CONNECTIONS_MAX = 320, // Apart from players', so that a full server can be managed.
    NET_HTTP_KEPT_ALIVE_MAX = 256,  // With more than this, each is closed once it is answered.
};

enum {
    NET_HTTP_OK = 200,
    NET_HTTP_CREATED = 201,
    NET_HTTP_ACCEPTED = 202,
    NET_HTTP_NO_CONTENT = 204,
    NET_HTTP_NOT_MODIFIED = 304,
    NET_HTTP_BAD_REQUEST = 400,
    NET_HTTP_UNAUTHORIZED = 401,
    NET_HTTP_FORBIDDEN = 403,
    NET_HTTP_NOT_FOUND = 404,
    NET_HTTP_METHOD_NOT_ALLOWED = 405,
    NET_HTTP_REQUEST_TIMEOUT = 408,
    NET_HTTP_CONFLICT = 409,
    NET_HTTP_GONE = 410,
    NET_HTTP_CONTENT_TOO_LARGE = 413,
    NET_HTTP_URI_TOO_LONG = 414,
    NET_HTTP_EXPECTATION_FAILED = 417,
    NET_HTTP_UNPROCESSABLE = 422,
    NET_HTTP_UPGRADE_REQUIRED = 426,
    NET_HTTP_HEADERS_TOO_LARGE = 431,
    NET_HTTP_NOT_IMPLEMENTED = 501,
    NET_HTTP_UNAVAILABLE = 503,
    NET_HTTP_VERSION_NOT_SUPPORTED = 505,
};

typedef struct net_header {
    const char *name;
    const char *value;
} net_header;

// Valid only during the handler's call.
typedef struct net_request {
    const char *method;
    const char *path;  // As sent: not yet percent-decoded.
    const char *query; // After the question mark, or empty.
    const net_header *headers;
    size_t header_count;
    slice body;
    const char *peer;

    // Its connection is beyond NET_HTTP_CONNECTIONS_MAX and may be dropped at any time. The handler
    // answers during the call: with 503, unless the request is one that must always work.
    bool over_limit;
} net_request;

typedef struct net_response {
    int http_code;
    const char *content_type; // NULL without a body.
    const char *headers;      // Further lines, each ending with CRLF, or NULL.
    slice body;
} net_response;

// Names a request that awaits its answer. It may be kept, and used after the client has gone,
// until net_free.
typedef struct net_exchange {
    net *hub;
    uint64_t serial;
} net_exchange;

// Must lead to one net_respond, during the call or later.
typedef void net_handler(void *context, const net_request *request, net_exchange exchange);

// Listens as net_listen_tcp does.
MUST_USE bool net_listen_http(net *hub, const char *address, net_tls *tls, net_handler *handler,
                              void *context, char bound[NET_ADDRESS_SIZE], failure *why);

// Copies the response. Does nothing if the exchange is over.
void net_respond(net_exchange exchange, const net_response *response);

// Answers with {"code", "message", "field"}, the shape of every error that this server gives.
// `headers` is as in net_response.
void net_respond_error(net_exchange exchange, int http_code, const char *code, const failure *why,
                       const char *headers);

// Answers with the file that the path names, index.html for a folder, under a strict
// Content-Security-Policy; or with 304, 404 or 405.
void net_respond_file(net_exchange exchange, const net_request *request, const file_set *files);

// Returns the first header of this name, in any case, or NULL.
const char *net_request_header(const net_request *request, const char *name);

// Whether the query has this parameter. If so, appends its decoded value.
bool net_request_parameter(const net_request *request, const char *name, buffer *value);

// Appends `text` with its %XX escapes decoded. A malformed escape, and %00, stay as written.
void net_percent_decode(buffer *out, slice text);

// Whether "HOST:PORT" can be reached only from this machine.
bool net_address_is_loopback(const char *address);
