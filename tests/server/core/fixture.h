// A world with a small game whose numbers are easy to follow. Every strike does 10, a player has a
// knight and a wolf, and a slime has 200 HP: ten rounds for one player, five for two.
#pragma once

#include <criterion/criterion.h>
#include <inttypes.h>

#include "tests/support/world.h"

enum {
    SECOND = 1000,
    TURN = 30 * SECOND,
    WINDOW = 60 * SECOND,
};

#define TEST_SUITE(name) TestSuite(name, .init = set_up, .fini = tear_down, .timeout = 120)

extern world game;
extern const char plain_tables[];
extern const char stronger_tables[]; // A strike does 50.

void set_up(void);
void tear_down(void);
client *login(const char *name);

// Starts the stage, and returns the leader's battle_start_sync.
const cJSON *start(client *leader, const char *stage);

// Two players in one party, with the battle begun and its first prompts unread.
void start_pair(client **ann, client **bob, const char *stage);

// Commands one unit.
const cJSON *command(client *sender, const cJSON *prompt, int64_t unit, const char *skill,
                     int64_t target);

// Answers the newest prompt, and returns it.
const cJSON *choose(client *self);

// Returns the unit's action in a result, failing unless there is exactly one.
const cJSON *action_of(const cJSON *result, int64_t unit);

int64_t first_unit(const cJSON *prompt);
int64_t first_target(const cJSON *prompt);
int64_t gold_of(client *self);
int64_t items_of(client *self, const char *item);

// Fails unless every balance is the sum of its ledger entries.
void expect_sound_ledger(void);
