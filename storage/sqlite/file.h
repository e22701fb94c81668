// Operations on the database as a file, which only SQLite has.
#pragma once

#include "base/failure.h"
#include "storage/operations/survey.h"

// Reads every page and index. The result is a storage_findings, which counts pages: none on
// PostgreSQL.
void storage_file_check(storage_batch *batch, storage_callback callback);

typedef struct storage_copy {
    bool done;
    failure why;
    int64_t bytes;
} storage_copy;

typedef struct storage_copy_plan {
    const char *draft;      // An empty file, to be written.
    const char *target;     // The name that it is to get, which must be safe to replace.
    int64_t free_min_bytes; // That its disk must be left with.
} storage_copy_plan;

// Writes the database, as this batch sees it, as one file that needs no other, and checks that.
// The result is a storage_copy.
void storage_file_copy(storage_batch *batch, const storage_copy_plan *plan,
                       storage_callback callback);
