// Where a server listens, and how to speak to it.
#pragma once

#include <netinet/in.h>

#include "base/failure.h"

enum {
    CLIENT_ADDRESS_SIZE = 320,
};

typedef struct client_endpoint {
    char written[CLIENT_ADDRESS_SIZE];   // As the user or the server gave it.
    char authority[CLIENT_ADDRESS_SIZE]; // HOST:PORT
    char hostname[CLIENT_ADDRESS_SIZE];  // Without an IPv6 address's brackets.
    char path[CLIENT_ADDRESS_SIZE];      // Of a WebSocket.
    int port;
    bool tls;
    bool websocket;
    struct sockaddr_storage socket_address;
} client_endpoint;

// Reads [SCHEME://]HOST[:PORT][/PATH], filling all but `socket_address`. Without a scheme, `tls`
// and `websocket` stay as they are.
MUST_USE bool client_endpoint_parse(const char *text, client_endpoint *endpoint, failure *why);

// Looks the host up, which blocks, and stores a copy of `named` for each of its first `count_max`
// addresses. Returns how many, or 0.
size_t client_endpoint_resolve(const client_endpoint *named, client_endpoint *found,
                               size_t count_max, failure *why);
