// Stands between clients and a real server, and changes what the server says.
#pragma once

#include <pthread.h>

#include "tests/support/server.h"

// Start from a zeroed proxy, with the first four members set.
typedef struct proxy {
    const char *when; // In messages that hold this...
    const char *from; // ...this text, or if NULL the whole message...
    const char *to;   // ...becomes this.
    int times;        // How often at most; 0 for always.

    char address[32];
    int changes;
    int connections;

    int listener;
    int server_port;
    int stop[2];
    pthread_t thread;
} proxy;

void proxy_start(proxy *self, const server *target);

// The counts may be read afterwards.
void proxy_stop(proxy *self);

// A `goodbye moved`, to free.
char *proxy_move_to(const char *address);
