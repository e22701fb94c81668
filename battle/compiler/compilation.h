// One run of the compiler, and its passes in the order in which they go. Private to the compiler.
#pragma once

#include "battle/compiler.h"
#include "battle/compiler/parser/parser.h"

enum {
    PROFILE_COST_MAX = 10000, // Outside a battle, nothing else bounds the work.
};

typedef struct draft draft;

// That one row names another.
typedef struct draft_link {
    draft *from;
    draft *to;
    table_origin origin;
    bool brings; // Where `from` takes part in a battle, so may `to`.
    struct draft_link *next_out;
    struct draft_link *next_in;
} draft_link;

// A cell that holds something. Rows that were written in place have become their ids.
typedef struct draft_cell {
    const schema_column *column; // NULL if its heading is the key of a map, or a translation.
    table_cell written;
    bool overrides;
    size_t overridden;             // Of a map: how many of its last entries are overrides.
    const table_cell *canonical;   // In its one spelling; NULL if it says no more than the default.
    const table_cell *translation; // The same of a cell such as `name.zh`, with its heading.
    struct draft_cell *next;
} draft_cell;

typedef enum draft_progress {
    DRAFT_WAITING,
    DRAFT_UNDER_WAY,
    DRAFT_DONE,
} draft_progress;

// A row on its way into the pack.
struct draft {
    pack_table table;
    const char *id;
    table_origin origin;
    table_origin id_origin; // Zeroed if it is named after its place.
    size_t layer;           // A higher one replaces a lower; built-in rows have 0.
    size_t serial;          // The order in which rows were read.
    draft *parent;          // The row in which it was written, if it has no id of its own.
    const schema_built_in *built_in;
    bool test_only;
    bool dropped;
    bool broken;
    draft_cell *cells;

    row_head *row;
    draft_link *links_out;
    draft_link *links_in;

    // For walks through the rows.
    draft_progress formulas;
    draft_progress nesting;
    draft *caller;
    int height;
    size_t size;
};

typedef struct draft_list {
    draft **at;
    size_t count;
    size_t capacity;
} draft_list;

// A heading or a map's key that names nothing, and the rows of one file or sheet that have it.
typedef struct unknown_key {
    pack_table table;
    const schema_column *map; // NULL for a heading that is no column.
    const char *key;
    table_origin origin; // Of the first row.
    size_t rows;
} unknown_key;

// The memory of a pack begins with the pack.
typedef struct compiled_pack {
    battle_pack pack;
    arena pool;
    slice source;
} compiled_pack;

typedef struct compilation {
    battle_pack *pack;
    arena *kept; // Lives as long as the pack.
    arena scratch;
    compiler_options options;
    table_problems *problems;
    bool was_unread; // Some file could not be read, so rows may be missing through no fault.

    draft_list tables[PACK_TABLES]; // Once gathered, in the order of the pack's.
    draft_list left_out;            // For being test rows.
    const effect_row **effect_lists;
    unknown_key *unknown_keys; // Room for TABLE_PROBLEMS_MAX, once there is one.
    size_t unknown_key_count;
    struct listed_tags *listed_tags;
    variable_read *variable_reads; // The pack's.
} compilation;

// gather.c: finds the rows that count, gives each its place in the pack, and lists the tags.
void gather_rows(compilation *self, const table_set *sets, size_t set_count);
void gather_tags(compilation *self);

// cells.c and formulas.c: fill in a row's members.
void cells_fill(compilation *self, draft *row);
void formulas_fill(compilation *self, draft *row);

// keys.c: moves cells such as `cost.mp` into their maps, and spells each key as the id that it
// names. Those that name nothing are taken out and counted, and told once all rows have been seen.
void keys_resolve(compilation *self, draft *row);
void keys_report_unknown(compilation *self);

// translations.c: cells such as `name.zh`. The first gives the column that a heading translates, or
// NULL; the third, the cell that one of a row's translated texts came from.
const schema_column *translations_find_column(const draft *row, const char *heading);
void translations_add(compilation *self, draft *row, const schema_column *column, draft_cell *cell);
const draft_cell *translations_find_cell(const draft *row, const char *text);
void translations_list_languages(compilation *self);

// checks.c: what the schema cannot say of a row, or of several.
void checks_run(compilation *self);

// seasons.c. The first also reads the season's end; the second takes a queue.
void seasons_check(compilation *self, draft *row);
void seasons_check_list(compilation *self, draft *queue);

// maps.c: checks a status's symbol; and works out the layout of a stage that has a map.
void maps_check_symbol(compilation *self, draft *row);
void maps_lay_out(compilation *self, draft *row);

// graph.c: cycles and depth; then what each row needs, and which have no use.
void graph_check_nesting(compilation *self);
void graph_spread_needs(compilation *self);
void graph_warn_of_unused(compilation *self);

// derive.c: the members that are not columns. Slots are needed by formulas; the rest needs all else
// to be right.
void derive_slots(compilation *self);
void derive_rest(compilation *self);
void derive_skills(compilation *self);

// tag_sets.c: the first sorts tags, drops repeats and says how many are left. The second makes a
// set of such a list, which must last as long as the compilation; the set is whole after the third.
size_t tag_sets_sort(int *tags, size_t count);
void tag_sets_fill(compilation *self, draft *row, tag_set *set, tag_list sorted);
void tag_sets_number(compilation *self);

// reach.c: the resources that each row can come to use.
void reach_find(compilation *self);

// loot.c: lists all that a stage can give, and holds it to the limits.
void loot_list_assets(compilation *self, draft *row);

// variables.c: the first is needed by formulas. The second lists what a formula reads among all
// that a setup must fix, and returns false if there is no room.
void variables_find_holders(compilation *self);
bool variables_note_reads(compilation *self, const formula *node);
void variables_check_row(compilation *self, draft *row);
void variables_check_stage(compilation *self, draft *row);
void variables_check_exchange(compilation *self, draft *row);

// exchanges.c: the second lists them in order, each with the drops that it reaches.
void exchanges_check_row(compilation *self, draft *row);
void exchanges_derive(compilation *self);

// doubts.c: refuses cells that the engine could run, but that are hardly what was meant. Needs all
// else to be right. A stored pack is spared it, since it must go on meaning what it did.
void doubts_raise(compilation *self);

// draft.c: what the passes share.

void draft_list_add(draft_list *list, draft *row);
draft *draft_of(const compilation *self, pack_table which, const void *row);
draft_cell *draft_find_cell(const draft *row, const schema_column *column);
draft_cell *draft_add_cell(compilation *self, draft *row, const schema_column *column,
                           table_cell written);

// Whether the row says anything in this column but the default.
bool draft_gives(const draft *row, const char *column);
const char *draft_fallback(const draft *row, const schema_column *column);
void *draft_member(const draft *row, const schema_column *column);

// Both mark the row as broken, and return false. The second is for the cell under `column`, which
// may be empty, or NULL for the row as a whole.
bool draft_fail(compilation *self, draft *row, table_origin origin, const failure *why);
PRINTF_LIKE(4)
bool draft_refuse(compilation *self, draft *row, const char *column, const char *format, ...);

void draft_link_to(compilation *self, draft *from, draft *to, table_origin origin, bool brings);

// Reports that `last` leads back to `first`, along the `caller` of each.
void draft_refuse_cycle(compilation *self, draft *first, draft *last, table_origin origin);

// Says why a column has no row of this id. The message is empty if a file that was not read may
// have it.
void draft_explain_missing(const compilation *self, const schema_column *column, const char *id,
                           failure *why);

// These report what they cannot read or find, and return false or NULL.
bool draft_read_text(compilation *self, draft *row, const schema_column *column,
                     const table_cell *cell, const char **text);
bool draft_read_flag(compilation *self, draft *row, const table_cell *cell, bool *value);
bool draft_read_number(compilation *self, draft *row, const schema_column *column,
                       const table_cell *cell, fixed *value);
const char *draft_read_formula(compilation *self, draft *row, const table_cell *cell);
const row_head *draft_find_row(compilation *self, draft *row, const schema_column *column,
                               const char *id, table_origin origin);
const char *draft_find_asset(compilation *self, draft *row, const schema_column *column,
                             const char *name, table_origin origin);
bool draft_check_length(compilation *self, draft *row, const schema_column *column,
                        const table_cell *list);

// The canonical spelling of a number, for as long as the compilation lasts.
const char *draft_spell_number(compilation *self, fixed number);

void draft_warn_of_rounding(compilation *self, table_origin origin);
