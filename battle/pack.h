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

typedef struct battle_stage {
    const char *id;
    const char *name;
    const char *mode;    // "rounds", "turns" or "timeline".
    bool backend_only;   // Players cannot start it themselves.
    bool versus;         // Both sides are players'.
    int seats_max;       // On one side.
    battle_amounts cost; // Paid by each player on entry.
} battle_stage;

typedef struct battle_queue {
    const char *id;
    const char *name;
    const battle_stage *stage;
    int seats; // On each side.
    bool ranked;
    int window;            // The difference in rating that is accepted at once...
    int window_per_second; // ...how fast that grows...
    int window_max;        // ...and where that stops; 0 for nowhere.
    int64_t fill_after_ms; // When AI takes the empty seats; 0 for never.
} battle_queue;

// Lower-case hexadecimal.
const char *battle_pack_hash(const battle_pack *pack);

size_t battle_stage_count(const battle_pack *pack);
const battle_stage *battle_stage_at(const battle_pack *pack, size_t index);
const battle_stage *battle_stage_find(const battle_pack *pack, const char *id);

size_t battle_queue_count(const battle_pack *pack);
const battle_queue *battle_queue_at(const battle_pack *pack, size_t index);
const battle_queue *battle_queue_find(const battle_pack *pack, const char *id);

// The numbers that commands use, and back. What the tables lack is BATTLE_UNKNOWN, or NULL.
int battle_skill_find(const battle_pack *pack, const char *id);
const char *battle_skill_id(const battle_pack *pack, int skill);
int battle_option_find(const battle_pack *pack, const char *name);
const char *battle_option_name(const battle_pack *pack, int option);

bool battle_pack_has_unit(const battle_pack *pack, const char *id);
bool battle_pack_has_item(const battle_pack *pack, const char *id);
bool battle_pack_has_skill(const battle_pack *pack, const char *id);
