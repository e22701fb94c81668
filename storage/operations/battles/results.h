// Battles as a backend follows them: what has become of each, and the feed of their results.
#pragma once

#include <stdint.h>

#include "base/buffer.h"
#include "storage/sql/batch.h"

typedef struct storage_summary {
    const char *id;
    const char *stage;
    const char *content;
    slice terms; // JSON. Absent once the replay has been pruned.
    int64_t started_unix_ms;

    int64_t step; // These two are of the latest step, while it is live.
    int64_t round;

    const char *outcome; // NULL while it is live.
    int64_t ended_unix_ms;
    slice result; // JSON, if it was asked for and is still kept.
    slice online; // In a cluster: a JSON object with a member for each player who is online.
} storage_summary;

typedef struct storage_summaries {
    const storage_summary *entries; // In order of id, which is that of starting.
    size_t count;
    bool more;
} storage_summaries;

// The result is a storage_summary with the battle's result, or NULL.
void storage_summary_load(storage_batch *batch, const char *id, storage_callback callback);

// Reads the live battles, or the ended ones, whose ids come after `after`. The result is a
// storage_summaries.
void storage_summaries_load(storage_batch *batch, bool live, const char *after, int64_t limit,
                            storage_callback callback);

// A place in the feed: just after this result. A restored backup gives positions out again, even to
// the same battles, so each also has a stamp that is never given twice. Position 0, with an empty
// stamp, is before the first result ever.
typedef struct storage_cursor {
    int64_t position;
    const char *stamp;
} storage_cursor;

typedef enum storage_cursor_state {
    STORAGE_CURSOR_GOOD,
    STORAGE_CURSOR_EXPIRED, // Results that came after it have been pruned.
    STORAGE_CURSOR_FOREIGN, // This database has no such place.
} storage_cursor_state;

typedef struct storage_results {
    storage_cursor_state state;
    const slice *bodies; // JSON
    size_t count;
    storage_cursor next;
    bool more;
} storage_results;

// Reads on from `after`, or from the oldest that is kept if that is NULL, and stops at the result
// that reaches `bytes_max`. The result is a storage_results.
void storage_results_load(storage_batch *batch, const storage_cursor *after, int64_t limit,
                          int64_t bytes_max, storage_callback callback);
