// The real program, with an admin's token and a backend's.
#pragma once

#include <criterion/criterion.h>
#include <signal.h>

#include "tests/support/http.h"

#define ADMIN_TOKEN "the-token-of-an-admin"
#define BACKEND_TOKEN "the-token-of-a-backend"

// A request by the admin: AS_ADMIN("PUT", "{'reason':'spam'}", "/v1/mutes/%s", ann->id).
#define AS_ADMIN(method, body, ...)                                                                \
    http_ask(&game, (http_request){method, ADMIN_TOKEN, NULL, body}, __VA_ARGS__)

// The same without a body, failing unless the status is 200.
#define ADMIN_OK(method, ...) http_expect(200, AS_ADMIN(method, NULL, __VA_ARGS__))

#define SUITE(name) TestSuite(name, .fini = end_game, .timeout = 180)

extern server game;

// The tokens are in the files `admin` and `backend`. `flags` may be NULL.
void start_game(const char *const *flags);
void end_game(void);

// Returns the battle's id.
const char *start_battle(client *leader, const char *stage);

// Without a token.
http_answer get(const char *path);

void expect_part(const char *text, const char *part);
