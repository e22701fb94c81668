// Compiles tables that are written as the members of a JSON object, in which ' stands for " and `
// for '.
#pragma once

#include <criterion/criterion.h>

#include "battle/import.h"
#include "battle/rows.h"

#define TEST_SUITE(name) TestSuite(name, .fini = forget, .timeout = 120)

// Of the latest compilation. The pack is NULL if the tables were refused.
extern battle_pack *pack;
extern buffer report;
extern compiler_options options;

void forget(void);

// Later layers replace the rows of earlier ones. Fails unless a pack's source gives it again.
void compile_layers(const char *const *layers, size_t count);
void compile_csv(const char *name, const char *text);

// These fail unless the tables load; or are refused, with `words` among the problems.
PRINTF_LIKE(1) void load(const char *format, ...);
PRINTF_LIKE(2) void expect_refusal(const char *words, const char *format, ...);
void expect_told(const char *words);

// Gives `count` entries, parted by commas, in which each # is the entry's number and each ^ the
// next.
const char *repeat(const char *entry, int count);
