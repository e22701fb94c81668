// The transport on a loop of its own, and raw clients on loopback, all in the test's one thread.
// Every wait turns the loop. The server echoes each message, and answers trouble with a farewell.
#pragma once

#include <criterion/criterion.h>
#include <openssl/ssl.h>

#include "server/net/http.h"

enum {
    PATIENCE_S = 120,
    RIG_GUESTS_MAX = 512,
};

// What the server's callbacks have seen of one connection.
typedef struct guest {
    net_connection *connection; // NULL once closed.
    net_peer peer;
    int messages;
    int alive;
    net_trouble trouble;
} guest;

typedef struct peer {
    int socket;
    SSL *ssl;
    buffer received; // And not yet taken.
    buffer taken;    // What the last call returned.
    bool ended;
    bool reset;
    bool close_notify;
} peer;

typedef struct rig_state {
    uv_loop_t loop;
    net *hub;
    net_tls *tls; // Set before rig_start, for all three listeners.
    char tcp[NET_ADDRESS_SIZE];
    char web[NET_ADDRESS_SIZE];
    char http[NET_ADDRESS_SIZE];

    guest guests[RIG_GUESTS_MAX];
    int guest_count;
    peer peers[RIG_GUESTS_MAX];
    int peer_count;

    int requests;
    net_exchange later; // The last request for /later, which the test answers.
} rig_state;

extern rig_state rig;

// The message "pause" pauses its connection. The HTTP handler answers "METHOD PATH BODY".
void rig_start(net_settings settings);
void rig_end(void);

// Turns the loop once, and sleeps a little if that is not the first time for this wait.
void rig_turn(int attempt);

#define WAIT_UNTIL(condition)                                                                      \
    for (int attempt = 0; !(condition); attempt++) {                                               \
        rig_turn(attempt);                                                                         \
    }

// Connects from the loopback address `source`, without turning the loop.
peer *peer_dial(const char *address, const char *source);

// These wait until the server has announced the connection. `headers` are added to the handshake.
peer *peer_tcp(void);
peer *peer_websocket(const char *headers);

// Starts TLS, at most of this version (0 for any). Returns whether the handshake succeeded.
bool peer_secure(peer *self, int version);

void peer_close(peer *self);
void peer_send_bytes(peer *self, slice bytes);
void peer_send(peer *self, const char *text);
void peer_send_upgrade(peer *self, const char *headers);

// Sends one byte a turn of the loop.
void peer_trickle(peer *self, slice bytes);

// Appends or sends a masked frame. `first` is its first byte.
void frame_append(buffer *out, int first, slice payload);
void peer_send_frame(peer *self, int first, slice payload);

// Each waits for the next such thing and takes it. It is valid until the next call.
const char *peer_line(peer *self);
const char *peer_head(peer *self);
const char *peer_response(peer *self);
const char *peer_frame(peer *self, int first);

// Each fails unless that is what comes next.
void expect_response(peer *self, int status, const char *part);
void expect_close_frame(peer *self, int code);
void expect_clean_end(peer *self);

// Waits until the server has closed, keeping what it sent.
void peer_drain(peer *self);

guest *last_guest(void);

// Returns `length` bytes of one letter. They are overwritten by the next call.
slice filler(size_t length);

// Counts what the process has allocated and not freed.
size_t allocated_bytes(void);
