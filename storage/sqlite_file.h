// Operations on the database as a file, which only SQLite has.
#pragma once

#include "base/failure.h"
#include "storage/survey.h"

// Reads every page and index. The result is a storage_findings, which counts pages: none on
// PostgreSQL.
void storage_file_check(storage_batch *batch, storage_callback callback);

typedef struct storage_copy {
    bool done;
    failure why;
    int64_t bytes;
} storage_copy;

// Writes the database, as this batch sees it, to a private file that needs no other. That file is
// checked and durable before it gets its name, and replaces any that has it. The result is a
// storage_copy.
void storage_file_copy(storage_batch *batch, const char *path, storage_callback callback);
