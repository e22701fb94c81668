// A link to the database that a test can break. It carries connections on a thread of its own.
#pragma once

#include <pthread.h>
#include <stdatomic.h>

typedef enum proxy_side {
    PROXY_CLIENT,
    PROXY_DATABASE,
    PROXY_NOBODY,
} proxy_side;

// A test may set the atomic members at any time.
typedef struct proxy {
    int port;
    atomic_int target_port;
    _Atomic proxy_side loses; // The side whose next bytes end the connection instead.

    int listener;
    pthread_t thread;
    atomic_bool stopping;
    atomic_bool swallows_new;
    atomic_int silencings; // A connection is carried only while this is as when it was made.
} proxy;

void proxy_start(proxy *self, int target_port);

// Does nothing to a zeroed one.
void proxy_stop(proxy *self);

// Present connections stay open and carry nothing, for ever.
void proxy_silence(proxy *self);

// The same also happens to new ones, until the hole is closed.
void proxy_open_black_hole(proxy *self);
void proxy_close_black_hole(proxy *self);
