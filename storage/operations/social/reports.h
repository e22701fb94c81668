// Players' reports of one another, for operators to read and close.
#pragma once

#include <stdint.h>

#include "base/buffer.h"
#include "storage/sql/batch.h"

typedef struct storage_report {
    const char *id;
    const char *reporter;
    const char *player;
    const char *reason;
    int64_t made_unix_ms;

    // Filled in by reads.
    const char *reporter_name;
    const char *name; // The player's, when the report was made.
    slice lines;      // As they were added.
    int64_t closed_unix_ms;
    const char *note; // NULL while it is open.
} storage_report;

typedef struct storage_reports {
    const storage_report *entries;
    size_t count;
    bool more;
} storage_reports;

typedef struct storage_report_search {
    bool closed;
    const char *player; // NULL for any.
    const char *after;
    int64_t limit;
    int64_t bytes_max; // The page ends once its lines have passed this.
} storage_report_search;

// Each does nothing if a player, or the report, no longer exists.
void storage_report_add(storage_batch *batch, const storage_report *report);
void storage_report_add_lines(storage_batch *batch, const char *id, slice lines);

// One that is closed already stays as it is. The result is the storage_report, or NULL.
void storage_report_close(storage_batch *batch, const char *id, const char *note, int64_t unix_ms,
                          storage_callback callback);

// The result is a storage_reports, oldest first.
void storage_reports_load(storage_batch *batch, const storage_report_search *search,
                          storage_callback callback);
