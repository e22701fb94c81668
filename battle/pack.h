// A pack is a game's compiled tables. It never changes, so any number of battles and threads share
// one. All that these functions return lives as long as the pack.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    BATTLE_ID_SIZE = 129, // A row's id, with its NUL.
};

typedef struct battle_pack battle_pack;

// An amount of "gold", of "exp", or of an item by its id.
typedef struct battle_amount {
    const char *asset;
    int64_t count;
} battle_amount;

typedef struct battle_amounts {
    const battle_amount *entries; // At most one for each asset.
    size_t count;
} battle_amounts;

// A time as the tables give it, in ten-thousandths of a second.
typedef int64_t battle_seconds;

// Rounded up.
static inline int64_t battle_milliseconds(battle_seconds time) {
    return (time + 9) / 10;
}

// What a stage asks of its players' time and presence. The server applies it; the engine has no
// clock.
typedef struct battle_fair_play {
    battle_seconds turn;    // To answer a prompt; 0 for the server's turn timeout.
    battle_seconds bank;    // Each player's time for the whole battle; 0 for no limit.
    battle_seconds hurry;   // To answer a prompt once the bank is empty.
    battle_seconds forfeit; // The absence that loses a match; 0 for the reconnect window.
    int idle_after;         // Deadlines missed in a row; 0 for never.
    int pause_windows;      // Reconnect windows for which it waits with nobody connected.
    int pays_from_round;    // A match that is given up sooner pays nothing.
    bool challenge_stakes;  // A challenge has the stage's cost and rewards.
} battle_fair_play;

typedef struct battle_stage {
    const char *id;
    const char *name;
    const char *mode;    // "rounds", "turns" or "timeline".
    bool backend_only;   // Players cannot start it themselves.
    bool versus;         // Both sides are players'.
    int seats_max;       // On one side.
    battle_amounts cost; // Paid by each player on entry.
    int level;           // Of every player and their units; 0 for their own.
    bool allows_items;
    battle_fair_play fair_play;
} battle_stage;

// The level at which a player of this level fights on the stage.
static inline int battle_stage_level(const battle_stage *stage, int own_level) {
    return stage->level > 0 ? stage->level : own_level;
}

typedef struct battle_queue {
    const char *id;
    const battle_stage *stage;
    int seats; // On each side.
    bool ranked;
    int window;            // The difference in rating that is accepted at once...
    int window_per_second; // ...how fast that grows...
    int window_max;        // ...and where that stops; 0 for nowhere.
    int64_t fill_after_ms; // When AI takes the empty seats; 0 for never.

    // These three are for a ranked queue.
    int rated_per_day;             // Battles against the same opponents; 0 for no limit.
    battle_seconds leave_wait;     // After leaving a battle. It doubles with each further one...
    battle_seconds leave_wait_max; // ...up to this.
} battle_queue;

// Lower-case hexadecimal.
const char *battle_pack_hash(const battle_pack *pack);

size_t battle_stage_count(const battle_pack *pack);
const battle_stage *battle_stage_at(const battle_pack *pack, size_t index);
const battle_stage *battle_stage_find(const battle_pack *pack, const char *id);

// Lists the assets that a win on the stage can give: NULL past the last.
const char *battle_stage_prize(const battle_pack *pack, const char *stage_id, size_t index);

size_t battle_queue_count(const battle_pack *pack);
const battle_queue *battle_queue_at(const battle_pack *pack, size_t index);
const battle_queue *battle_queue_find(const battle_pack *pack, const char *id);

// What players may not write (base/word_list.h).
const struct word_list *battle_pack_words(const battle_pack *pack);

// The numbers that commands use, and back. What the tables lack is BATTLE_UNKNOWN, or NULL.
int battle_skill_find(const battle_pack *pack, const char *id);
const char *battle_skill_id(const battle_pack *pack, int skill);
int battle_option_find(const battle_pack *pack, const char *name);
const char *battle_option_name(const battle_pack *pack, int option);

bool battle_pack_has_unit(const battle_pack *pack, const char *id);
bool battle_pack_has_item(const battle_pack *pack, const char *id);
bool battle_pack_has_skill(const battle_pack *pack, const char *id);
bool battle_pack_unit_is_ownable(const battle_pack *pack, const char *id); // A hero or a pet.

// Whether giving this asset makes an instance: it is a hero, a pet or an item that has `rolls`.
bool battle_pack_gives_instance(const battle_pack *pack, const char *asset);
