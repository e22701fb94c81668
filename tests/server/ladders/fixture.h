// A game with one ranked queue, `duel`, in the core's world.
#pragma once

#include <criterion/criterion.h>

#include "tests/support/seasons.h"
#include "tests/support/world.h"

enum {
    SECOND = 1000,
    MINUTE = 60 * SECOND,
    HOUR = 60 * MINUTE,
};

#define TEST_SUITE(name) TestSuite(name, .init = set_up, .fini = tear_down, .timeout = 120)

extern world game;

// The first season ends an hour after the start, and the others an hour apart.
void set_up(void);
void tear_down(void);

// Changes the world's tables, for a reload or a restart: the first season ends so long from now.
void move_seasons(int64_t wait_ms);

// Logs in a new player, whom a backend has given this rating.
client *login_rated(const char *name, int rating);

// For good if `duration_ms` is 0.
void ban(const client *player, int64_t duration_ms);

// `members` are further ones of the request, each after a comma.
const cJSON *ladder_of(client *self, const char *members);

// `wanted` is each entry's rank and name: "1 Ann, 2 Bob".
void expect_listed(const cJSON *ladder, const char *wanted);

void start_duel(client *first, client *second);
int64_t gold_of(client *self);
int64_t rating_of(client *self);
