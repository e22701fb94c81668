// The ladders: who stands where in a ranked queue. Players with one rating share a rank, which is
// one more than the number of those above them.
#pragma once

#include "storage/operations/social/social.h"

// These numbers are passed to storage.
typedef enum ladder_scope {
    LADDER_TOP,
    LADDER_AROUND,  // The viewer, in the middle of the first page. Empty if they are not listed.
    LADDER_FRIENDS, // The viewer and their friends.
} ladder_scope;

typedef struct storage_ladder_query {
    const char *queue;
    const char *season; // The id of one that is running or has ended; NULL for the present one.
    const char *viewer; // Or NULL.
    ladder_scope scope;
    int64_t after_rating; // The last entry of the page before, if `after_player` is not NULL.
    const char *after_player;
    int64_t limit;
} storage_ladder_query;

typedef struct storage_standing {
    storage_card card; // Without the player's whereabouts.
    int64_t rank;
    int64_t rating;
    int64_t battles;
} storage_standing;

// How a season ended for one player.
typedef struct storage_finish {
    const char *player;
    const char *queue;
    const char *season;
    int64_t number;
    int64_t rank;
    int64_t rating;
    const char *rewards;   // JSON, or NULL for none.
    const char *reference; // For the ledger.
    bool is_at_home;       // In a cluster, false for a player who lives on no node.
} storage_finish;

typedef struct storage_ladder {
    const storage_standing *entries; // Best first.
    size_t count;
    bool more;
    int64_t total;
    const char *season;                // Its id, or NULL if the queue has none running.
    const storage_standing *own;       // The viewer's, or NULL.
    const storage_finish *last_finish; // The viewer's latest that has been paid, or NULL.
} storage_ladder;

// The result is a storage_ladder, or NULL if there is no such season.
void storage_ladder_load(storage_batch *batch, const storage_ladder_query *query,
                         storage_callback callback);

// Takes the player off the present ladders until this time; or for 0, puts them back.
void storage_ladders_hide(storage_batch *batch, const char *player, int64_t until_unix_ms);
