// Players' ratings, one for each ranked queue.
#pragma once

#include "party/rating.h"
#include "storage/batch.h"

typedef struct storage_rating {
    const char *player;
    const char *queue;
    int rating;
    int change; // By the battle that has just been settled.
} storage_rating;

typedef struct storage_ratings {
    const storage_rating *entries;
    size_t count;
} storage_ratings;

typedef struct storage_rated_seat {
    const char *player;
    int side; // 0 or 1.
    rating_result result;
} storage_rated_seat;

// The result of each of these is a storage_ratings.

// One entry for each queue in which the player has been rated.
void storage_ratings_of_player(storage_batch *batch, const char *player, storage_callback callback);

// One entry for each of the players, in order: RATING_INITIAL for a newcomer.
void storage_ratings_in_queue(storage_batch *batch, const char *queue, const char *const *players,
                              size_t count, storage_callback callback);

// Moves each player's rating by their own result and the two sides' mean ratings. Does nothing,
// and gives no entries, unless both sides have a player.
void storage_ratings_settle(storage_batch *batch, const char *queue,
                            const storage_rated_seat *seats, size_t count,
                            storage_callback callback);
