// How long servers have run, which is what retention counts. The wall clock cannot tell: one start
// with a wrong date would make everything old. So it is believed only from minute to minute, while
// it keeps pace with a steady clock, and each such stretch is stored as a span. Private to
// storage/.
#pragma once

#include "storage/sql/sql.h"

// The time to store for a thing that will be pruned: the parameter's, unless the newest span has
// seen a later one. A clock that has just fallen back, or a node's that is behind, would otherwise
// make the thing old at birth.
#define SPANS_AT_LEAST(parameter)                                                                  \
    "coalesce((SELECT ended_at FROM served_spans WHERE ended_at > " parameter " AND "              \
    "id = (SELECT max(id) FROM served_spans)), " parameter ")"

typedef struct span {
    int64_t started_unix_ms;
    int64_t ended_unix_ms;
} span;

typedef struct spans {
    const span *entries; // Newest first.
    size_t count;
} spans;

// Records that the wall clock reads `unix_ms`, and that `elapsed_ms` have really passed since this
// server last said so. Forgets the spans that lie wholly before the last `needed_ms`.
spans spans_advance(sql *db, int64_t unix_ms, int64_t elapsed_ms, int64_t needed_ms);

// The earliest that the wall clock has read in the last `served_ms` of running. Whatever bears an
// earlier time is at least that old, however the clock has jumped.
int64_t spans_earliest(spans served, int64_t served_ms);
