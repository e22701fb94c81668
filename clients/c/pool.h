// The inside of a client pool: the servers that it knows. Private to this folder.
#pragma once

#include "clients/c/client.h"
#include "clients/c/link.h"

enum {
    CLIENT_SERVERS_MAX = 256,
};

// One socket address of a server.
typedef struct client_server {
    client_endpoint endpoint;
    size_t arriving; // Clients that are connecting or logging in.
    client *waiting; // Those that wait for their turn to.
} client_server;

struct client_pool {
    client_settings settings;
    client_link_commons links;

    // The configured servers, and then those that a `goodbye moved` has named.
    client_server *servers[CLIENT_SERVERS_MAX];
    size_t server_count;
    size_t configured_count;
    size_t clients_made;

    arena parsed; // The message that is being handled.
    buffer request;
    const char *request_type;
    unsigned short jitter[3];
};

extern const client_link_callbacks client_session_link_callbacks;

// The server that a `goodbye moved` from `origin` names, reached in the same way; or NULL.
client_server *client_pool_follow(client_pool *pool, const client_server *origin,
                                  const cJSON *goodbye);
