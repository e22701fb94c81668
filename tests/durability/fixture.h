// The real program with the simulator's small game, and ways to look at or damage its database.
#pragma once

#include <criterion/criterion.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>

#include "tests/support/server.h"
#include "tests/support/world.h"

#define TEST_SUITE(name) TestSuite(name, .init = set_up, .fini = tear_down, .timeout = 180)

extern server real;

void set_up(void);
void tear_down(void);

// Starts the server with that edition of the game, or with these tables.
void serve_game(int edition);
void serve_tables(const char *tables);

// Starts the game in this process, on the server's data folder.
void begin_world(world *game);

// Both return the battle's id. `play` fights it to its end, which stays unread.
const char *start_battle(client *leader, const char *stage);
const char *play(client *player, const char *stage);

// Answers prompts until the battle is at this step or beyond, and returns the step.
int64_t play_to_step(client *player, int64_t step);

// What these return lasts until the test ends.
const char *path_in_folder(const char *name);
slice read_whole_file(const char *path);

// Runs `turnstone`, failing unless it exits with this status. Returns its output, then its errors.
const char *run_expecting(int status, const char *const *arguments);
const cJSON *run_for_json(int status, const char *const *arguments);

void expect_text(const char *text, const char *part);

// Runs statements on the server's database, and returns the first column of the last row, or 0.
PRINTF_LIKE(1) int64_t on_database(const char *format, ...);
