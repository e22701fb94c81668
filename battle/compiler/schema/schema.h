// Every table and column that designers can write, and where each goes in a row of the pack. The
// rest of the compiler is driven by this; a test keeps docs/tables.md in step with it.
#pragma once

#include "battle/rows.h"

enum {
    SCHEMA_TEXT_BYTES_MAX = 256,
    SCHEMA_DESCRIPTION_BYTES_MAX = 4096,
};

// Each one's comment says what its member is.
typedef enum column_type {
    COLUMN_TEXT,     // const char *
    COLUMN_FLAG,     // bool
    COLUMN_INTEGER,  // int
    COLUMN_NUMBER,   // fixed
    COLUMN_NUMBERS,  // number_list
    COLUMN_CHOICE,   // An enum of battle/choices.h.
    COLUMN_CHOICES,  // unsigned, with a bit for each
    COLUMN_TAG,      // int
    COLUMN_TAGS,     // tag_set
    COLUMN_TAG_LIST, // tag_list
    COLUMN_ROW,      // A pointer to a row of `table`.
    COLUMN_ROWS,     // A list of those.
    COLUMN_ASSET,    // const char *
    COLUMN_DRAWING,  // text_list: its lines, without their spaces

    // These can name any row, so they are compiled last.
    COLUMN_FORMULA, // const formula *
    COLUMN_ROW_MAP, // row_map, from rows of `table` to formulas
    COLUMN_TAG_MAP, // row_map, from tags to numbers
    COLUMN_PRICES,  // row_map, from assets to formulas
    COLUMN_AMOUNTS, // battle_amounts
} column_type;

enum {
    COLUMN_REQUIRED = 1 << 0,
    COLUMN_WHOLE = 1 << 1,
    COLUMN_DISTINCT = 1 << 2, // No entry may repeat.
    COLUMN_TESTS = 1 << 3,    // Its tags are tested for, not carried.
    COLUMN_MENTIONS = 1 << 4, // Its rows are not brought into a battle by this one.
    COLUMN_NO_DICE = 1 << 5,
    COLUMN_PROFILE = 1 << 6,
    COLUMN_OWNED = 1 << 7,    // It can use `owned`.
    COLUMN_IT = 1 << 8,       // It can use `it`.
    COLUMN_SPREAD = 1 << 9,   // Each key may be a column of its own.
    COLUMN_ORDERED = 1 << 10, // The order of its keys has a meaning.
    COLUMN_REWARD = 1 << 11,  // It is worked out as a battle ends, and can use `participation`.
    COLUMN_SETS = 1 << 16,    // It gives variables their new values, and can use `won` and its kin.
    COLUMN_GIVES = 1 << 20,   // Its assets are given, so they may be heroes and pets.
    COLUMN_DICE = 1 << 21,    // It can roll, though it is a profile formula.
    COLUMN_ROLLED = 1 << 22,  // It can use `rolled`.
    COLUMN_YIELDS = 1 << 23,  // A stat or parameter of the same name takes its heading.
};

typedef struct schema_column {
    const char *name;
    column_type type;
    size_t offset;
    unsigned flags;

    // The default, in canonical spelling. A formula that is this is left out: the engine knows it.
    const char *fallback;
    int64_t unset; // The member of an empty number or choice that has no default.

    int64_t min; // Of numbers, in ten-thousandths.
    int64_t max;
    size_t length_max; // Of a text or list; 0 for the usual limit.
    const char *const *choices;
    pack_table table;
    formula_type gives;

    // Of a reference: the column that a cell belongs to if it is a formula and not an id.
    const struct schema_column *as_formula;
} schema_column;

typedef struct schema_table {
    const char *name;
    const char *noun; // For one row.
    size_t row_size;
    const schema_column *columns;
    size_t column_count;
    bool stands_alone; // Its rows have a use even if no other row names them.
    int nesting_max;   // How deep its rows may contain one another.
} schema_table;

// A row that every game has, and the one column in which its default is its own.
typedef struct schema_built_in {
    pack_table table;
    const char *id;
    int slot;
    const char *column;
    const char *fallback;
} schema_built_in;

extern const schema_table schema_tables[PACK_TABLES];
extern const char schema_effect_common[];        // The columns of every effect, parted by spaces.
extern const schema_built_in schema_built_ins[]; // Ends with one that has no id.

// PACK_TABLES or NULL if there is none.
pack_table schema_find_table(const char *name);
const schema_column *schema_find_column(pack_table which, const char *name);
const schema_built_in *schema_find_built_in(pack_table which, const char *id);
