// The server's sockets: players over TCP or WebSocket, with or without TLS, all presented alike.
// It knows nothing of the game. Everything here belongs to the loop's thread.
//
// No function in this header ever calls back: callbacks come only from the loop, so any of these
// functions may be called from any callback.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <uv.h>

#include "base/buffer.h"
#include "base/failure.h"
#include "base/file_set.h"

enum {
    NET_ADDRESS_SIZE = 64,              // Holds "[IPv6]:port".
    NET_UNSENT_BYTES_MAX = 1024 * 1024, // Beyond this a connection is a slow reader.
};

typedef struct net net;
typedef struct net_tls net_tls;

// Valid from `opened` until `closed` returns.
typedef struct net_connection net_connection;

typedef struct net_peer {
    char address[NET_ADDRESS_SIZE]; // Without the port. The forwarded one behind a trusted proxy.
    uint64_t group; // What per-address limits count by: an IPv4 address or an IPv6 /64.
    bool websocket;
} net_peer;

// Why a connection cannot go on. No message follows, and the owner must answer with net_close,
// at once or when its replies have left.
typedef enum net_trouble {
    NET_TROUBLE_NONE,
    NET_TROUBLE_ENDED,       // The peer has finished sending, and may still be reading.
    NET_TROUBLE_TOO_LARGE,   // A message passed 16 KiB.
    NET_TROUBLE_SLOW_READER, // From here on net_send drops what it is given.
    NET_TROUBLE_FULL,        // Right after `opened`: too many connections, in all or from there.
} net_trouble;

typedef struct net_callbacks {
    // Returns the `user` that the other callbacks get for this connection.
    void *(*opened)(void *context, net_connection *connection, const net_peer *peer);

    // One message, without its newline, not NUL-terminated, and valid during the call.
    void (*message)(void *context, void *user, slice text);

    // A WebSocket ping or pong arrived.
    void (*alive)(void *context, void *user);

    // At most once for a connection, and never after net_close.
    void (*trouble)(void *context, void *user, net_trouble trouble);

    // Exactly once for each `opened`, whichever side closed, with or without trouble before it.
    void (*closed)(void *context, void *user);
} net_callbacks;

// How long a body the HTTP request with this head may have. Its `peer` is not yet known.
struct net_request;
typedef size_t net_body_limit(void *context, const struct net_request *head);

typedef struct net_settings {
    net_callbacks callbacks;
    net_body_limit *body_limit; // NULL allows every request NET_BODY_BYTES_MAX.
    void *context;

    // Of players' listeners. The first is lowered to what the limit on open files allows.
    int64_t connections_max;             // 0 for as many as that.
    int64_t connections_per_address_max; // 0 for no limit.

    // Lists with commas between the items, or NULL.
    const char *origins;         // Allowed beside the page's own: "https://a.example", or "*".
    const char *trusted_proxies; // Whose X-Forwarded-For is believed: "10.0.0.0/8", "::1".

    // Each has a default, which 0 selects.
    int64_t request_timeout_ms; // For a TLS handshake, or for a whole HTTP request. 10 s.
    int64_t keep_alive_ms;      // Between HTTP requests, and for a handler to answer. 75 s.
    int64_t linger_ms;          // For a closing connection to take what is queued. 2 s.
} net_settings;

typedef struct net_statistics {
    int64_t tcp_players;
    int64_t websocket_players;
    int64_t sockets; // Also those in a handshake, speaking HTTP or closing.
    int64_t connections_max;
    uint64_t accepted;
    uint64_t refused;
    uint64_t failed_handshakes;
    uint64_t bytes_received;
    uint64_t bytes_sent;
    uint64_t writes;
} net_statistics;

// These check the form of "HOST:PORT", and of the settings' two lists, ahead of their use.
MUST_USE bool net_check_address(const char *address, failure *why);
MUST_USE bool net_check_lists(const char *origins, const char *trusted_proxies, failure *why);

// Also ignores SIGPIPE and raises the soft limit on open files. Returns NULL if a list is
// malformed. The settings are copied.
net *net_new(uv_loop_t *loop, const net_settings *settings, failure *why);

// Stops listening and closes every connection as net_close would. The loop then runs out of this
// module's work within the linger time, after which net_free may be called.
void net_stop(net *hub);
void net_free(net *hub);

// Each listens on "HOST:PORT" and writes the address with its real port to `bound`. `tls` may be
// NULL; it and `page` must outlive the hub. net_listen_web serves WebSocket at /ws and the files
// of `page`, which may be NULL, with index.html at /.
MUST_USE bool net_listen_tcp(net *hub, const char *address, net_tls *tls,
                             char bound[NET_ADDRESS_SIZE], failure *why);
MUST_USE bool net_listen_web(net *hub, const char *address, net_tls *tls, const file_set *page,
                             char bound[NET_ADDRESS_SIZE], failure *why);

// Queues a copy of one message, given without a newline. All that a connection is sent during one
// turn of the loop leaves in one write, before the loop next waits. Ignored once it is closing.
void net_send(net_connection *connection, slice text);

// The same for bytes: a binary message over WebSocket, and over TCP a frame after its length.
void net_send_binary(net_connection *connection, slice bytes);

// Writes now as much of what is queued as the kernel will take. A caller with messages for many
// connections does this after each, so that they all pass through one buffer that is in the cache.
void net_flush(net_connection *connection);

// Queues a WebSocket ping, which a live peer answers with `alive`. Does nothing over TCP.
void net_ping(net_connection *connection);

// From net_pause to net_resume no message is delivered, not even one that has already been read.
// Neither costs a system call unless the peer sends more meanwhile.
void net_pause(net_connection *connection);
void net_resume(net_connection *connection);

// Counts the bytes that the kernel has not yet taken.
size_t net_unsent_bytes(const net_connection *connection);

// Those, and the bytes in the kernel that the peer has not acknowledged: all that a new message
// would wait behind. The kernel can hold megabytes. It costs a system call.
size_t net_backlog_bytes(const net_connection *connection);

// Delivers what is queued and then `farewell`, a last message that may be empty and that even a
// slow reader is offered, and closes within the linger time. Only `closed` follows. A second call
// does nothing.
void net_close(net_connection *connection, slice farewell);

net_statistics net_get_statistics(const net *hub);

// Sums net_unsent_bytes, visiting every connection.
size_t net_all_unsent_bytes(const net *hub);

// Loads a PEM certificate chain and its key, for TLS 1.2 and later. Returns NULL on failure.
net_tls *net_tls_new(const char *certificate_path, const char *key_path, failure *why);

// Reads the same files again, for new connections. On failure the old certificate stays.
MUST_USE bool net_tls_reload(net_tls *tls, failure *why);

// When the certificate in use expires.
int64_t net_tls_expiry_unix_s(const net_tls *tls);
void net_tls_free(net_tls *tls);
