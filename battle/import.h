// The ways to a pack: from designers' JSON, CSV and .xlsx files, or from the text that is stored.
// Does no I/O, and is safe on any thread.
#pragma once

#include <cjson/cJSON.h>

#include "base/file_set.h"
#include "battle/compiler.h"

// The next two need only the library turnstone_stored, which has no reader of files.

// As compiler_compile. The pack's source is JSON, `{table: [rows]}`, with flat rows: each cell is a
// string, a list or a map of strings.
battle_pack *import_tables(const table_set *sets, size_t set_count, compiler_options options,
                           table_problems *problems);

// Compiles the compiler_pack_source of this or an earlier release to the pack that it was. Appends
// every error to `report`, one a line, and then returns NULL.
battle_pack *import_stored(slice source, buffer *report);

// Reads and compiles table files. Appends every error and warning to `report`, one a line, and
// returns NULL if there is an error.
battle_pack *import_files(file_set files, compiler_options options, buffer *report);

enum {
    TABLE_FILE_BYTES_MAX = 16 << 20,
    TABLE_SHEETS_MAX = 256, // In a workbook; also tables in a set.
    TABLE_COLUMNS_MAX = 1024,
    TABLE_CELL_BYTES_MAX = 32768,
    TABLE_HEADER_ROW_MAX = 50, // Among the rows that hold something.

    // In all files together.
    TABLE_UNPACKED_BYTES_MAX = 128 << 20, // Of the parts that are read from workbooks.
    TABLE_TEXT_BYTES_MAX = 64 << 20,
    TABLE_CELLS_MAX = 2000000, // That hold something.
};

typedef struct table_options {
    const char *encoding; // Of CSV files without a BOM, as iconv names it. NULL for UTF-8.

    // Lets the sheet "Sheet1" of skills.xlsx be `skills`, and a sheet of notes be passed over.
    // NULL takes every name for a table's.
    bool (*is_table)(const char *name);
} table_options;

// Whether tables_load reads a file of this name, which leaves out hidden files and lock files.
bool tables_reads_file(const char *name);

// These add to `set` what they can read, and report the rest. They return false after any error.
bool tables_load(table_set *set, file_set files, table_options options, table_problems *problems);

// Takes `{table: rows}`. Origins have `file`, the table as their sheet, and the row's position.
bool tables_load_object(table_set *set, const cJSON *object, const char *file,
                        table_problems *problems);

// Overwrites the comments and trailing commas of JSON text with spaces, which keeps every line and
// column where it is. Returns the number of commas that the text had outside strings and comments.
size_t tables_blank_json_comments(char *text);

// Writes an array of {severity, file, sheet, row, column, cell, message}.
void table_problems_write_json(const table_problems *problems, buffer *out, const char *key);
