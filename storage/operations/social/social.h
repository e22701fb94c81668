// What stands between players: friendship, blocking, and leave to watch. None of it is kept in
// memory, so these operations both judge and act.
#pragma once

#include <stdint.h>

#include "storage/sql/batch.h"

enum {
    STORAGE_FRIENDS_MAX = 200,         // Friends and unanswered requests that a player has sent.
    STORAGE_FRIEND_REQUESTS_MAX = 200, // Unanswered requests that a player holds.
    STORAGE_BLOCKS_MAX = 500,
    STORAGE_SEARCHED_MAX = 1000, // The most names that one page of a search looks at.
};

typedef enum storage_social_verdict {
    STORAGE_SOCIAL_OK,
    STORAGE_SOCIAL_UNKNOWN_PLAYER,
    STORAGE_SOCIAL_BLOCKED, // One of the two blocks the other.
    STORAGE_SOCIAL_FRIENDS_FULL,
    STORAGE_SOCIAL_REQUESTS_FULL,
    STORAGE_SOCIAL_BLOCKS_FULL,
    STORAGE_SOCIAL_TOO_SOON,  // It would be a new request, and the player may not make one now.
    STORAGE_SOCIAL_STRANGERS, // There was no friendship or request to remove.
} storage_social_verdict;

typedef struct storage_card {
    const char *id;
    const char *name;
    const char *portrait;
    int level; // As in storage_account.
    int64_t exp;

    // As their node last stored them. Outside a cluster these are zero.
    bool online;
    bool in_party;
    bool watchable;
    const char *battle;
} storage_card;

// Nothing has changed unless the verdict is STORAGE_SOCIAL_OK.
typedef struct storage_relation {
    storage_social_verdict verdict;
    bool changed;
    bool friends;   // After an addition; before a removal or a block.
    bool withdrawn; // A removal or a block has ended the player's unanswered request...
    bool refused;   // ...or the other's.

    // From a check, in a cluster: the other player, if they are online on any node. Else NULL.
    const storage_card *online_card;
} storage_relation;

// Sorted by strcmp.
typedef struct storage_ids {
    const char *const *entries;
    size_t count;
} storage_ids;

typedef enum storage_list_scope {
    STORAGE_LIST_FRIENDS,
    STORAGE_LIST_REQUESTS, // Those who have added the player, and wait for an answer.
    STORAGE_LIST_REQUESTS_SENT,
    STORAGE_LIST_BLOCKED,
} storage_list_scope;

typedef struct storage_cards {
    const storage_card *entries; // By id.
    size_t count;
    const char *next; // The `after` of the following page, or NULL.
} storage_cards;

typedef struct storage_page {
    const char *after;  // An id, or empty at first.
    const char *search; // Part of the folded name, or empty.
    int64_t limit;
} storage_page;

// The result of these four is a storage_relation. The first only asks whether `other` exists and
// may be approached. Removing also drops a request either way, and so does blocking. Without
// `may_ask`, adding only accepts or repeats a request.
void storage_relation_check(storage_batch *batch, const char *player, const char *other,
                            storage_callback callback);
void storage_friend_add(storage_batch *batch, const char *player, const char *other, bool may_ask,
                        storage_callback callback);
void storage_friend_remove(storage_batch *batch, const char *player, const char *other,
                           storage_callback callback);
void storage_block_set(storage_batch *batch, const char *player, const char *other, bool blocked,
                       storage_callback callback);

// The result of these two is a storage_ids: the player's friends (in a cluster, those who are
// online); those who block the player.
void storage_friends_load(storage_batch *batch, const char *player, storage_callback callback);
void storage_blockers_load(storage_batch *batch, const char *player, storage_callback callback);

bool storage_ids_contain(const storage_ids *ids, const char *id);

// The result is a storage_cards.
void storage_list_load(storage_batch *batch, const char *player, storage_list_scope scope,
                       storage_page page, storage_callback callback);

// The same for those in a zone, on every node of a cluster.
void storage_zone_load(storage_batch *batch, const char *zone, storage_page page,
                       storage_callback callback);

void storage_spectators_allow(storage_batch *batch, const char *player, bool allowed);

// The result is a bool: whether all of `players` allow spectators, and none blocks `watcher`.
void storage_watch_check(storage_batch *batch, const char *watcher, const char *const *players,
                         size_t count, storage_callback callback);
