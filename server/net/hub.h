// What the files of this folder share. Nothing outside it includes this.
//
//     socket > input.c (TLS, pausing) > player.c or http.c > callbacks
//     net_send, net_respond > output.c (TLS, one write a turn) > socket
//
// Whatever cannot be done at once, or must not call back at once, marks the connection as
// unsettled. The loop settles all such connections before it next waits.
#pragma once

#include "protocol/frame.h"
#include "server/net/address.h"
#include "server/net/http.h"
#include "server/net/request.h"
#include "server/net/tls.h"
#include "server/net/websocket.h"

enum {
    HUB_READ_BYTES = 32 * 1024,
    HUB_SPARE_BUFFERS_MAX = 512,
};

typedef enum listener_kind {
    LISTENER_TCP,
    LISTENER_WEB,
    LISTENER_HTTP,
} listener_kind;

typedef struct net_listener {
    int descriptor;
    uv_poll_t poll;
    uv_timer_t rest; // After a failure to accept.
    struct net_listener *next;
    net *hub;
    listener_kind kind;
    net_tls *tls;
    const file_set *page;
    net_handler *handler;
    void *context;
    char bound[NET_ADDRESS_SIZE];
} net_listener;

// All deadlines of one kind are equally long, so each kind's queue is in order by itself.
typedef enum deadline_kind {
    DEADLINE_NONE,
    DEADLINE_REQUEST, // Also that of a TLS handshake.
    DEADLINE_ANSWER,
    DEADLINE_KEEP_ALIVE,
    DEADLINE_LINGER,
    DEADLINE_KINDS,
} deadline_kind;

typedef enum connection_phase {
    PHASE_OPEN,
    PHASE_TROUBLED, // Input is thrown away. Waits for net_close.
    PHASE_CLOSING,  // Writes what is queued, then reads to the end, so that no reset overtakes it.
    PHASE_GONE,     // Waits for libuv's close callback.
} connection_phase;

typedef enum connection_protocol {
    SPEAKS_LINES,
    SPEAKS_WEBSOCKET,
    SPEAKS_HTTP,
} connection_protocol;

typedef struct http_state {
    request_reader *reader; // While a request is coming in.
    uint64_t serial;        // Of the exchange that awaits its answer.
    bool keep_alive;
    bool omits_body;
} http_state;

struct net_connection {
    uv_tcp_t socket;
    net *hub;
    net_listener *listener;
    void *user;
    tls_session *tls;

    connection_phase phase;
    connection_protocol protocol;
    net_trouble trouble; // Not yet reported.
    deadline_kind deadline;
    uint16_t close_code;

    bool announced;  // Between `opened` and `closed`.
    bool refused;    // Over a limit, and kept only to be told so.
    bool paused;     // By its owner, or while a request awaits its answer.
    bool stalled;    // Reading stopped short, and must be taken up again.
    bool reading;    // libuv is watching for input.
    bool writing;    // libuv is finishing a write.
    bool dropping;   // A slow reader.
    bool heard;      // Some byte has arrived.
    bool spoke;      // Some line has arrived.
    bool peer_ended; // No more input will come.
    bool sealed;     // TLS's close_notify is queued.
    bool shut_down;  // No more output will go.

    buffer held;  // Input that arrived while stalled.
    buffer plain; // Output that is not yet encrypted.
    buffer wire;  // Output that is not yet written.
    union {
        frame_reader lines;
        websocket_reader frames;
        http_state http;
    };

    ip_address address;
    struct address_count *counted;
    uint64_t due_ms;

    net_connection *prev, *next; // Among the admitted or the refused.
    net_connection *due_prev, *due_next;
    net_connection *unsettled_prev, *unsettled_next;
};

struct net {
    uv_loop_t *loop;
    net_settings settings;
    char *origins;
    ip_ranges proxies;
    net_statistics statistics;
    net_listener *listeners;
    bool stopping;

    net_connection *admitted;
    net_connection *refused; // Oldest first.
    int64_t player_sockets;
    int64_t http_sockets;
    int64_t refused_sockets;
    struct address_count *addresses;
    uint64_t quiet_until_ms; // Of warnings.

    uv_idle_t settler;
    net_connection *unsettled;

    uv_timer_t timer;
    net_connection *due[DEADLINE_KINDS];

    uint64_t last_serial;
    websocket_decoder *spare_decoder;
    buffer spare_buffers[HUB_SPARE_BUFFERS_MAX];
    size_t spare_buffer_count;
    char read_bytes[HUB_READ_BYTES];
    char decrypted_bytes[TLS_RECORD_BYTES_MAX];
};

// Closes the hub's own handles once it is stopping and its last connection has gone.
void hub_finish_if_stopped(net *hub);

// Whether enough time has passed for another warning of a kind that could flood the log.
bool hub_may_warn(net *hub);

// The listener must last until the loop has run out.
void listener_close(net_listener *listener);

// Takes over a socket that the listener has accepted.
void connection_adopt(net_listener *listener, int descriptor, ip_address address);

// Has the loop come back to the connection before it next waits.
void connection_unsettle(net_connection *connection);

// Closes once what is queued has left. Safe anywhere, as is connection_destroy, which does not
// wait.
void connection_close(net_connection *connection);
void connection_destroy(net_connection *connection);

// Replaces the connection's deadline.
void deadline_set(net_connection *connection, deadline_kind kind);

// Raises the limit on open files, and returns how many players it leaves room for.
int64_t admission_find_room(void);

// Counts a new connection against the limits, or marks it as refused.
void admission_enter(net_connection *connection);

// Does the same by address for a connection from a proxy, now that its client is known.
void admission_forward(net_connection *connection, ip_address client);
void admission_leave(net_connection *connection);

void input_start(net_connection *connection);

// Takes up input that had to wait, and then its end. Returns whether there was either.
bool input_catch_up(net_connection *connection);

// Returns the buffer to append to, and sees that it gets written.
buffer *output_queue(net_connection *connection);

// Writes what the kernel will take. Never calls back.
void output_flush(net_connection *connection);

// Announces a connection that has finished its handshakes.
void player_open(net_connection *connection);
void player_set_trouble(net_connection *connection, net_trouble trouble);

// Makes the callbacks that were put off. Returns whether there were any.
bool player_report(net_connection *connection);

// Each takes up to one message from `input`, and returns false once it needs more.
bool player_read_line(net_connection *connection, slice *input);
bool player_read_frame(net_connection *connection, slice *input);
bool http_read_request(net_connection *connection, slice *input);

// Answers with an error whatever the connection was speaking, and closes it.
void http_refuse(net_connection *connection, const request_refusal *refusal);

// Closes a connection that has been answered in full.
void http_close_when_sent(net_connection *connection);

// Closes a connection whose deadline has passed or whose server is stopping, telling a client
// that is waiting.
void http_give_up(net_connection *connection);

// As net_respond_file, for a page that opens WebSockets.
void files_respond_to_player(net_exchange exchange, const net_request *request,
                             const file_set *files);
