// What the readers of every format share: the set being filled, and its limits. Private to the
// table reader.
#pragma once

#include "battle/import.h"

typedef struct loader {
    table_set *set;
    table_options options;
    table_problems *problems;
    size_t cells;
    size_t text_bytes;
    size_t unpacked_bytes;
    bool full; // A limit on all files together was passed, so nothing more is read.
} loader;

void loader_read_json(loader *load, const char *table_name, table_origin origin, slice bytes);
void loader_read_parsed(loader *load, const char *table_name, table_origin origin,
                        const cJSON *rows);
void loader_read_csv(loader *load, const char *table_name, table_origin origin, slice bytes);
void loader_read_workbook(loader *load, const char *table_name, table_origin origin, slice bytes);

// Reports an encoding in the options that does not exist, even if no file would need it yet.
MUST_USE bool loader_check_encoding(loader *load);

// Appends a file as UTF-8 with LF line ends. The options' encoding is only for CSV.
MUST_USE bool loader_decode(loader *load, table_origin origin, slice bytes, bool is_csv,
                            buffer *out);

// Counts one cell. Returns false, having said why, past the limit.
MUST_USE bool loader_count_cell(loader *load, table_origin origin, size_t text_bytes);

// Returns the set's copy of a cell's text, trimmed and with LF line ends; NULL if nothing is left
// of it, or after reporting a limit.
const char *loader_text(loader *load, table_origin origin, slice text);

// Returns false for a cell that holds a spreadsheet's error, which it reports unless it is a note.
MUST_USE bool loader_check_text(loader *load, const table_cell *cell);

// The table that a file or sheet is named after: `Skills.mage.csv` holds `skills`.
const char *loader_table_name(arena *pool, const char *title);

bool loader_is_table(const loader *load, const char *name);

// Finds or adds a table, which stays where it is until the next call. NULL past the limit.
table *loader_table(loader *load, const char *name, table_origin origin);

MUST_USE bool loader_add_row(loader *load, table *target, table_cell row);
