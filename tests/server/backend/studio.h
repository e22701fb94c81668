// The real program with the sample game, as a studio's backend uses it.
#pragma once

#include <criterion/criterion.h>
#include <signal.h>

#include "tests/support/http.h"
#include "tests/support/ticket.h"

#define TOKEN "the-token-of-a-backend"

#define GET(...) http_ask(&game, (http_request){.token = TOKEN}, __VA_ARGS__)
#define GET_OK(...) http_expect(200, GET(__VA_ARGS__))
#define SUITE(name) TestSuite(name, .fini = end_game, .timeout = 180)

extern server game;

// The key of tickets is in the file `keys`. `flags` may be NULL.
void start_game(const char *const *flags);
void end_game(void);

// Kills the server with SIGKILL and starts it again without flags.
void crash_game(void);

client *log_in_by_ticket(const char *id);

// `key` is the Idempotency-Key, or NULL.
http_answer post(const char *path, const char *key, const char *body);
http_answer put_roster(const char *player, const char *body);

// These fail unless the answer is 201. They return the battle's id; and its result.
const char *create(const char *key, const char *body);
const cJSON *resolve(const char *key, const char *body);

// `field` is NULL if the error must name none.
void expect_error(http_answer answer, int status, const char *code, const char *field);

// Waits for the battle to end.
const cJSON *await_result(const char *battle);

// How much gold, experience or of an item the player has.
int64_t owned(const char *player, const char *asset);

// The first entry of the list whose member `key` is this text.
const cJSON *entry_with(const cJSON *list, const char *key, const char *text);
