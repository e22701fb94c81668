// Reads that go through whole tables, for an operator's tools. None belongs on a serving
// connection.
#pragma once

#include <stdint.h>

#include "storage/sql/batch.h"

typedef struct storage_battle_summary {
    const char *id;
    const char *stage;
    const char *outcome; // NULL while it is live.
    const char *fault;
    int64_t started_unix_ms;
    int64_t steps; // -1 once they have been pruned.
} storage_battle_summary;

typedef struct storage_battle_list {
    const storage_battle_summary *entries; // Newest first.
    size_t count;
} storage_battle_list;

typedef struct storage_battle_filter {
    const char *player; // Only those that this player has finished or left; or NULL.
    const char *stage;  // Or NULL.
    bool faulted;
    int64_t limit;
} storage_battle_filter;

// The result is a storage_battle_list.
void storage_survey_battles(storage_batch *batch, const storage_battle_filter *filter,
                            storage_callback callback);

enum {
    STORAGE_FINDINGS_MAX = 100,
};

typedef struct storage_findings {
    int64_t examined;
    const char *const *problems; // At most STORAGE_FINDINGS_MAX.
    size_t count;
} storage_findings;

// The result of each of these is a storage_findings.

// Each balance against the sum of its ledger entries, and those against the exchanges that are
// kept.
void storage_survey_balances(storage_batch *batch, storage_callback callback);

// Each instance is whole and has an owner, and each line-up is of its player's units.
void storage_survey_collections(storage_batch *batch, storage_callback callback);

// Each battle is either live or ended, and only those who were told of its end were rewarded.
void storage_survey_endings(storage_batch *batch, storage_callback callback);

// The counts that ranks come from against the standings, those against the ratings, and that
// nobody was paid for a season whose standing does not say so.
void storage_survey_ladders(storage_batch *batch, storage_callback callback);

// That each lasting variable is some player's, and has a key, a value and times that could be.
void storage_survey_variables(storage_batch *batch, storage_callback callback);
