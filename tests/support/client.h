// A player in a test, whether of the core in memory (world.h) or of the real program over a socket
// (server.h). Whatever goes against expectation fails the test, showing the messages in question.
//
// JSON is given as a printf format in which ' stands for ". The messages that come back belong to
// the client, and live until its world or server ends.
#pragma once

#include <stdbool.h>

#include "protocol/compact/decoder.h"
#include "protocol/compact/framing.h"

typedef struct client {
    char id[65]; // These two are set by a login that succeeds.
    char token[128];

    cJSON *unread; // Arrays of messages, oldest first.
    cJSON *read;
    buffer transcript; // All that it was sent, as lines of JSON.
    bool closed;       // By the server.
    int64_t last_request;

    // What it logs in with. Unless a test says, connections take JSON and compact by turns.
    const char *encoding;
    size_t frame_bytes;
    frame_reader frames;
    compact_decoder decoder;

    // The transport.
    void (*write)(struct client *self, slice bytes);
    bool (*wait)(struct client *self);  // For more to arrive. False if nothing will.
    bool (*pause)(struct client *self); // The same, but a world lets a second pass.
    void (*disconnect)(struct client *self);
    size_t parsed_bytes;
} client;

// Sends one line as it is written. `send_bytes` adds no newline and changes no quotes.
PRINTF_LIKE(2) void say(client *self, const char *format, ...);
void send_bytes(client *self, slice bytes);

// Sends a request with an id, and returns its reply: ask(ann, "party_kick", "'player':'%s'", id).
// `fields` may be NULL. Pushes stay unread.
PRINTF_LIKE(3) const cJSON *ask(client *self, const char *type, const char *fields, ...);

// The same, failing unless the reply is `ok`; or unless it is an error with this code.
PRINTF_LIKE(3) const cJSON *ask_ok(client *self, const char *type, const char *fields, ...);
PRINTF_LIKE(4)
const cJSON *ask_refused(client *self, const char *code, const char *type, const char *fields, ...);

// Takes the oldest unread message of this type, or of any if `type` is NULL, waiting if need be.
const cJSON *expect(client *self, const char *type);

// These first make a round trip, so that all that is due has arrived. `expect_last` takes every
// message of the type and returns the newest.
const cJSON *expect_last(client *self, const char *type);
void expect_none(client *self, const char *type);
size_t count_unread(client *self, const char *type);
void skip_unread(client *self);

// Expects a goodbye with this reason, and the close.
void expect_goodbye(client *self, const char *reason);

// Closes the connection without a word.
void drop(client *self);

// Follows a path such as "party.members.0.name". `at` returns NULL where the others fail the test.
const cJSON *at(const cJSON *message, const char *path);
const char *text_at(const cJSON *message, const char *path);
int64_t integer_at(const cJSON *message, const char *path);
bool boolean_at(const cJSON *message, const char *path);
int size_at(const cJSON *message, const char *path);

// Logs in as a new guest; or with the token of an earlier client. Both return `self`.
client *log_in_as_guest(client *self, const char *name);
client *log_in_again(client *self, const client *earlier);

// The leader invites, and the member accepts.
void recruit(client *leader, client *member);

// Answers a battle_prompt with each unit's first legal skill on its first target.
void answer(client *self, const cJSON *prompt);

// Answers every prompt of these clients until each has its battle_end_sync, which stays unread.
void fight(client *const *clients, size_t count);

// For transports. `client_receive` takes bytes from the server.
void client_init(client *self);
void client_receive(client *self, slice bytes);
void client_release(client *self);
