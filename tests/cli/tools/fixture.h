// A small game in a temporary folder, and the program run on it.
#pragma once

#include <criterion/criterion.h>

#include "tests/support/server.h"

#define TEST_SUITE(name) TestSuite(name, .init = set_up, .fini = tear_down, .timeout = 180)

// Runs the program into `ran`, failing unless it exits with this status. Gives its output.
#define RUN(status, ...) run(status, ARGUMENTS(__VA_ARGS__), NULL)

extern server game;
extern program_result ran;

// A knight of 100 HP who jabs for 30 meets a slime of 100 HP that jabs for 5, in `cave`. In `toss`
// a gambler's blow kills, and lands three times in four; the battle ends after it.
extern const char *tables;

void set_up(void);
void tear_down(void);

const char *in_folder(const char *name);

// Writes the small game to another folder, with a jab of this power.
const char *write_game(const char *name, const char *power);

// Writes a file among `tables`.
void write_table(const char *name, const char *text);

const char *run(int status, const char *const *arguments, const char *input);

// The latest output, parsed. It lasts until the next call.
const cJSON *output_json(void);
void expect_text(const char *text, const char *part);
