// Checks designers' tables and compiles them into a pack. Does no I/O, and is safe on any thread.
#pragma once

#include "base/buffer.h"
#include "base/file_set.h"
#include "battle/import/tables.h"
#include "battle/inspect.h"
#include "battle/pack.h"

// Other text for one cell. The column may be a stat's or a parameter's.
typedef struct compiler_override {
    const char *table;
    const char *row;
    const char *column;
    const char *text;
} compiler_override;

typedef struct compiler_options {
    bool keep_test_rows;
    bool is_generated;    // A program wrote the tables, so a value such as chance(30) is no slip.
    const char *encoding; // Of CSV files, or NULL for UTF-8.
    const compiler_override *overrides;
    size_t override_count;
} compiler_options;

// Compiles table files. Appends every error and warning to `report`, one a line, and returns NULL
// if there is an error.
battle_pack *compiler_compile_files(file_set files, compiler_options options, buffer *report);

// Compiles tables that are already read, adding errors and warnings to `problems`. A row of a later
// set replaces one with the same id in an earlier set. Returns NULL if `problems` has any error.
battle_pack *compiler_compile(const table_set *sets, size_t set_count, compiler_options options,
                              table_problems *problems);

// For table_options.is_table.
bool compiler_is_table(const char *name);

// Compiles a formula of any type for battle_evaluate, allocating from `pool`. NULL if it is wrong.
const battle_formula *compiler_compile_formula(const battle_pack *pack, const char *text,
                                               arena *pool, failure *why);

// The pack's tables in a canonical text, from which every later release compiles the same pack. It
// is JSON, `{table: [rows]}`, with flat rows: each cell is a string, a list or a map of strings.
slice compiler_pack_source(const battle_pack *pack);
battle_pack *compiler_compile_source(slice source, buffer *report);

void compiler_pack_free(battle_pack *pack);
