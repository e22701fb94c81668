// A game for the tests of fair play, whose outcomes a test can choose. A knight has 100 HP and jabs
// for 10, and side 0 strikes first, so it wins a duel in round 10 unless it dithers. Dithering uses
// a feather, which the AI never does. Every stage costs 10 of a new player's 100 gold, and pays 50.
#pragma once

#include <criterion/criterion.h>

#include "tests/support/server.h"
#include "tests/support/world.h"

enum {
    SECOND = 1000,
    TURN = 30 * SECOND,
    WINDOW = 60 * SECOND,
    DAY = 24 * 60 * 60 * SECOND,

    UNTOUCHED_GOLD = 100,
    LOSERS_GOLD = 90,
    WINNERS_GOLD = 140,
};

#define TEST_SUITE(name) TestSuite(name, .init = set_up, .fini = tear_down, .timeout = 120)

extern world game;
extern const char fair_tables[]; // JSON {table: rows}, with ' for ".

// The limits on rates are on, so that leavers wait.
void set_up(void);
void tear_down(void);

client *login(const char *name);

// Logs in two players, makes them a party, and has the first start the stage.
void start_pair(client **leader, client **member, const char *stage);

// Queues these leaders in turn, and waits for their battle. The first is on side 0.
void match_up(const char *queue, client *const *leaders, size_t count);
void start_duel(client *first, client *second);
void start_challenge(client *challenger, client *target, const char *stage);

// Each answers the newest prompt, and returns it.
const cJSON *jab(client *self);
const cJSON *dither(client *self);

// Both jab for this many rounds.
void trade_jabs(client *one, client *other, int rounds);

// The seat's presence, as `self` reads it from battle_get.
const char *presence_of(client *self, const client *other);

// Takes the oldest battle_presence, which must say this.
void expect_presence(client *self, const client *other, const char *presence);

// Takes the newest battle_end_sync, which must have this outcome, and checks the player's gold.
void expect_end(client *self, const char *outcome, int64_t gold);

int64_t step_of(client *self);
int64_t gold_of(client *self);

// From queue_list. The wait is 0 if there is none.
int64_t rating_in(client *self, const char *queue);
int64_t wait_for(client *self, const char *queue);
