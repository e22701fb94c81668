// Players' ratings, one for each ranked queue; who has been rated against whom; and who has left.
#pragma once

#include "party/rating.h"
#include "storage/sql/batch.h"

enum {
    STORAGE_RATING_DAY_MS = 24 * 60 * 60 * 1000, // For how long a meeting or a leaving counts.
};

// A rating is always given as it is now, after the ends of any seasons since it was stored.

// Why a battle did not move a rating as its result would have.
typedef enum storage_rating_excuse {
    RATING_NO_EXCUSE,
    RATING_EXCUSE_REMATCH,
    RATING_EXCUSE_ABSENCE,
} storage_rating_excuse;

// As on the wire. NULL for no excuse.
extern const char *const storage_rating_excuse_names[];

typedef struct storage_rating {
    const char *player;
    const char *queue;
    int rating;
    int change; // By the battle that has just been settled.
    storage_rating_excuse excuse;
    const char *report; // Of that battle, as JSON: {queue, rating, change, reason?}.

    // From storage_ratings_with_ranks: in the present season. The rank is 0 if they are not listed.
    int64_t rank;
    int64_t battles;
} storage_rating;

// The wait before a player's next ranked battle. It may be long over.
typedef struct storage_leaver {
    const char *player; // NULL if there is no wait.
    int64_t left_unix_ms;
    int64_t wait_ms;
} storage_leaver;

typedef struct storage_ratings {
    const storage_rating *entries;
    size_t count;
    storage_leaver leaver; // Of the players who were asked about, the one whose wait ends last.
} storage_ratings;

typedef struct storage_rated_seat {
    const char *player;
    int side; // 0 or 1.
    rating_result result;
    bool may_gain;
    bool may_lose;

    // Is given the seat's report, on the storage thread. Both live as long as the batch.
    const char **report;
} storage_rated_seat;

typedef struct storage_rated_battle {
    const char *id;
    const char *queue;
    int64_t unix_ms;
    int rated_per_day; // 0 for no limit.
    const storage_rated_seat *seats;
    size_t seat_count;
} storage_rated_battle;

// Starts a wait of `first_ms`; or, if the player last left within a day, of twice that wait. It is
// never longer than `longest_ms`.
void storage_ratings_note_leaver(storage_batch *batch, const char *player, int64_t unix_ms,
                                 int64_t first_ms, int64_t longest_ms);

// The result of each of these is a storage_ratings.

// One entry for each queue in which the player has been rated.
void storage_ratings_of_player(storage_batch *batch, const char *player, storage_callback callback);
void storage_ratings_with_ranks(storage_batch *batch, const char *player,
                                storage_callback callback);

// One entry for each of the players, in order: RATING_INITIAL for a newcomer.
void storage_ratings_in_queue(storage_batch *batch, const char *queue, const char *const *players,
                              size_t count, storage_callback callback);

// Moves each player's rating by their own result and the two sides' mean ratings, unless they have
// been rated against every one of their opponents as often as a day allows. Does nothing, and gives
// no entries, unless both sides have a player. Adds the changes to the battle's result and to its
// players' histories, which must be queued already.
void storage_ratings_settle(storage_batch *batch, const storage_rated_battle *battle,
                            storage_callback callback);

// Sets a rating, and puts the player on the ladder. There is no result.
void storage_rating_set(storage_batch *batch, const char *player, const char *queue, int rating,
                        int64_t unix_ms);
