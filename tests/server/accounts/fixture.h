// A studio's server that also has an operator, and a search of all that it stores.
#pragma once

#include <sqlite3.h>

#include "tests/server/backend/studio.h"

#define ADMIN_TOKEN "the-token-of-an-admin"
#define ACCOUNTS_SUITE(name)                                                                       \
    TestSuite(name, .init = start_operated, .fini = end_game, .timeout = 180)

// As the operator. `body` may be NULL.
#define OPERATE(method, body, ...)                                                                 \
    http_ask(&game, (http_request){method, ADMIN_TOKEN, NULL, body}, __VA_ARGS__)

void start_operated(void);
void crash_operated(void);

// A ticket for this id, until the next call.
const char *ticket_for(const char *id);

// Logs in on a new connection with these credentials, as for `ask`.
PRINTF_LIKE(1) client *log_in_with(const char *format, ...);
client *log_in_as(const char *id);

// Logs in with the client's token, and returns the `reason` of the refusal that must follow.
const char *reason_for_refusing(const client *earlier);

// Of the server's database. The caller closes it.
sqlite3 *open_database(void);
int64_t query_database(const char *statements);
void await_erasure(void);

// The tables in which a value holds the text, compressed or not, each followed by a space.
const char *tables_holding(const char *text);

// Whether the bytes of the database's file or of its log do.
bool files_hold(const char *text);

// Fails unless `doctor` finds nothing wrong; unless the battle's replay verifies.
void expect_sound(void);
void expect_verified(const char *battle);
