// An edition is a game's table files as they were at one moment, and what compiling them gave. It
// never changes, so any number of threads may read it.
#pragma once

#include "base/json_read.h"
#include "content/build.h"

typedef struct edition {
    content_source source; // With its own copy of the files.
    table_problems problems;
    battle_pack *pack;      // NULL if the tables are refused.
    battle_pack *described; // The same with DESCRIBE_ROWS.
    buffer rows;            // Where each was written, by table and id.
    size_t row_count;
    file_set files;
    arena pool;
} edition;

// Reads the folder that `source` names. Each of `dropped` takes the place of the file of its name,
// or of the workbook that it is a renamed copy of, or else joins the others. Of two for one place,
// the later counts. A folder that cannot be read is among the problems. It blocks.
edition *edition_read(content_source source, file_set dropped);
void edition_free(edition *self);

// Adds to an open object where the row was written, and how: `file`, `sheet`, `row`, and `cells`,
// a list of {column, cell, text}. A built-in row adds nothing.
void edition_write_row(const edition *self, buffer *out, const char *table_name, const char *id);
