// Checks designers' tables and compiles them into a pack. It knows no format of files: most callers
// come through battle/import.h. Does no I/O, and is safe on any thread.
#pragma once

#include "battle/inspect.h"
#include "battle/pack.h"
#include "battle/syntax.h"
#include "battle/tables.h"

// Other text for one cell. The column may be a stat's or a parameter's.
typedef struct compiler_override {
    const char *table;
    const char *row;
    const char *column;
    const char *text;
} compiler_override;

// Hears of each row as it was written, those written in place too, with the id that it goes by.
typedef struct compiler_row_listener {
    void (*hear)(void *user, const char *table_name, const char *id, const table_cell *written);
    void *user;
} compiler_row_listener;

typedef struct compiler_options {
    bool keep_test_rows;
    bool is_generated;    // A program wrote the tables, so a value such as chance(30) is no slip.
    bool is_canonical;    // They are a pack's source, which must go on meaning what it did.
    const char *encoding; // Of CSV files, or NULL for UTF-8.
    const compiler_override *overrides;
    size_t override_count;
    const compiler_row_listener *listener; // Or NULL.
} compiler_options;

// Writes a pack's source, from which every later release can compile the same pack. It is given the
// tables in their one spelling: rows in order and flat, and no cell that only says the default.
typedef void compiler_source_writer(buffer *out, const table_set *canonical);

// Compiles tables, adding errors and warnings to `problems`. A row of a later set replaces one with
// the same id in an earlier set. Returns NULL if `problems` has any error.
battle_pack *compiler_compile(const table_set *sets, size_t set_count, compiler_options options,
                              compiler_source_writer *write, table_problems *problems);

// For table_options.is_table.
bool compiler_is_table(const char *name);

// Compiles a formula of any type for battle_evaluate, allocating from `pool`. NULL if it is wrong.
const battle_formula *compiler_compile_formula(const battle_pack *pack, const char *text,
                                               arena *pool, failure *why);

// The same formula as it was written.
const syntax *compiler_parse_formula(const battle_pack *pack, const char *text, arena *pool);

// What the writer wrote. The pack's hash is of these bytes.
slice compiler_pack_source(const battle_pack *pack);

void compiler_pack_free(battle_pack *pack);
