// Scenario files in a temporary folder, and what the program says of them.
#pragma once

#include "tests/cli/tools/fixture.h"

// Writes a file in which ' stands for ", and returns its path.
const char *write_json(const char *name, const char *text);

// Writes a scenario with these further members. A hero of 20 attack, who can also rally for +50%,
// faces an ogre of 100 HP and 25 defence that strikes back on a roll below 5000.
const char *write_fight(const char *name, const char *members);

// Fails unless the output has this text, in which any run of spaces stands for any other.
void expect_output(const char *text);
