// Scenario files in a temporary folder, and the program run on them.
#pragma once

#include <criterion/criterion.h>

#include "tests/support/server.h"

#define TEST_SUITE(name) TestSuite(name, .init = set_up, .fini = tear_down, .timeout = 120)

extern server game;
extern program_result ran;

void set_up(void);
void tear_down(void);

// Writes a file in which ' stands for ", and returns its path.
const char *write_json(const char *name, const char *text);

// Writes a scenario with these further members. A hero of 20 attack, who can also rally for +50%,
// faces an ogre of 100 HP and 25 defence that strikes back on a roll below 5000.
const char *write_fight(const char *name, const char *members);

// Runs the program into `ran`, failing unless it exits with this status.
void run(int status, const char *const *arguments, const char *input);

// Fails unless the output has this text, in which any run of spaces stands for any other.
void expect_output(const char *text);
