// A game with each recipe of docs/keeping.md. A knight has 100 HP, strikes first, and kills a rat
// with one blow. A troll takes four, and hits for 10 in between.
#pragma once

#include <criterion/criterion.h>

#include "tests/support/world.h"

#define MINUTE INT64_C(60000)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

// A world begins on a Friday at 08:00 UTC, and the game resets at 05:00.
#define FIRST_RESET (INT64_C(1800000000000) + 21 * HOUR)

#define TEST_SUITE(name) TestSuite(name, .init = set_up, .fini = tear_down, .timeout = 120)

extern world game;
extern client *ann;

void set_up(void);
void tear_down(void);

// Fights the stage to its end, and returns the battle_end_sync.
const cJSON *play(client *player, const char *stage);

// Starts the stage and strikes this often. Returns the battle's id.
const char *begin(client *player, const char *stage, int blows);

// Time that nobody waits through.
void skip(int64_t milliseconds);

const cJSON *stamina_of(client *player);
const cJSON *listed(client *player, const char *stage);

// As it is stored: -1 if it has never been written.
int64_t stored(const char *key);
