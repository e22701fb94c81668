// The ends of seasons. Ending one is a single small write, which freezes its ladder. Its standings
// are then given their final ranks, paid and told, a slice at a time. Each step is stored with its
// effect, so a crash repeats nothing.
#pragma once

#include "base/buffer.h"
#include "storage/operations/ladders/ladders.h"

enum {
    STORAGE_FINISHES_PER_SLICE = 16, // Each costs a commit several pages.
};

typedef struct storage_season {
    const char *queue;
    const char *id;
    bool has_ended;
    int64_t chosen_unix_ms; // Of one that is running: when it became so.
} storage_season;

typedef struct storage_seasons {
    const storage_season *entries; // Those that are running or have ended.
    size_t count;
    bool needs_upkeep; // storage_seasons_keep_up has work.
    bool has_unpaid;   // On any node.
} storage_seasons;

// It reaches down to `rank`; or if that is 0, to a share of those who are listed, rounded up.
typedef struct storage_season_reward {
    int64_t rank;
    int64_t millionths;
    int64_t min_battles;
    slice assets; // JSON
} storage_season_reward;

typedef struct storage_season_end {
    const char *queue;
    const char *id;
    const char *reference;
    int64_t unix_ms;
    int64_t keep; // As rating_draw_back takes it.
    const storage_season_reward *rewards;
    size_t reward_count;
} storage_season_end;

typedef struct storage_finishes {
    const storage_finish *entries;
    size_t count;
} storage_finishes;

// The result is a storage_seasons.
void storage_seasons_load(storage_batch *batch, int64_t unix_ms, storage_callback callback);

// Makes this the queue's running season, unless it has ended. NULL leaves the queue without one.
void storage_season_run(storage_batch *batch, const char *queue, const char *id, int64_t unix_ms);

// Does nothing unless the season is running.
void storage_season_close(storage_batch *batch, const storage_season_end *end);

// One slice of: listing those whose bans have run out, and giving final ranks, which waits while
// many are unpaid. The result is NULL if it found nothing to do.
void storage_seasons_keep_up(storage_batch *batch, int64_t unix_ms, storage_callback callback);

typedef enum storage_payees {
    PAYEES_ALL, // Outside a cluster.
    PAYEES_HERE,
    PAYEES_HERE_OR_HOMELESS,
} storage_payees;

// The result is a storage_finishes: two slices' worth of those that are unpaid, in the order in
// which they were ranked.
void storage_finishes_load_unpaid(storage_batch *batch, storage_payees whose,
                                  storage_callback callback);
void storage_finish_set_paid(storage_batch *batch, const storage_finish *finish, bool told);

// The result is a storage_finishes: those that are paid and that the player has not been told of.
// With `take`, they count as told, and no other call takes them.
void storage_finishes_load_untold(storage_batch *batch, const char *player, bool take,
                                  storage_callback callback);
