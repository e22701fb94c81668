// Battles: the packs that they pin, the journal of their steps, and their results.
#pragma once

#include <stdint.h>

#include "base/buffer.h"
#include "storage/sql/batch.h"

typedef struct storage_step {
    int64_t step;
    int64_t round;
    uint64_t hash;      // Of the state after it.
    slice commands;     // As battle_commands_save writes them.
    slice snapshot;     // Of the state after it. Only recovery reads one, and only the latest.
    slice events;       // As replay_write gives them. Step 0 has the starting state instead.
    int64_t dictionary; // Whose definitions the events use; 0 for none.
    slice definitions;  // Filled in by reads: all that the dictionary has.
} storage_step;

typedef struct storage_battle {
    const char *id;
    const char *stage;
    const char *content; // Its pack's hash.
    int64_t rules;       // BATTLE_RULES_VERSION at its start.
    slice setup;         // JSON for the engine, with the seed.
    slice terms;         // JSON for the server: who plays, what they paid, who asked for it.
    slice seats;         // What changes about the players meanwhile. Only a live battle has it.
    int64_t started_unix_ms;

    // Filled in by reads.
    int64_t ended_unix_ms; // 0, with the next two NULL, while it is live.
    const char *outcome;
    const char *fault;
    int64_t last_step;         // -1 once its steps have been pruned.
    const storage_step *steps; // Those that were asked for, oldest first.
    size_t step_count;
} storage_battle;

typedef struct storage_ending {
    const char *battle;
    const char *outcome; // For side 0.
    int64_t rounds;
    const char *fault; // Why it was aborted, if by a fault; else NULL.
    slice result;      // JSON, for backends.
    int64_t unix_ms;
} storage_ending;

typedef struct storage_pack {
    const char *hash;
    slice source;
} storage_pack;

typedef struct storage_live_battles {
    const storage_battle *battles; // With their steps from the last snapshot on, without events.
    size_t battle_count;
    const storage_pack *packs; // Those that the battles pin.
    size_t pack_count;
} storage_live_battles;

// Stores the pack unless it is there already, and marks it as the one being served.
void storage_pack_save(storage_batch *batch, const storage_pack *pack);

void storage_battle_begin(storage_batch *batch, const storage_battle *record);
void storage_battle_append(storage_batch *batch, const char *id, const storage_step *step);
void storage_battle_set_seats(storage_batch *batch, const char *id, slice seats);

// Keeps a snapshot of the battle's latest step in place of any other, until the battle ends.
void storage_battle_set_snapshot(storage_batch *batch, const char *id, slice snapshot);
void storage_battle_end(storage_batch *batch, const storage_ending *ending);

// The result is a storage_live_battles.
void storage_battles_load_live(storage_batch *batch, storage_callback callback);

enum {
    STORAGE_DEFINITION_BYTES_PER_BYTE = 16, // A range also ends at this many times its `bytes_max`.
};

typedef struct storage_step_range {
    int64_t first;
    int64_t count;
    int64_t bytes_max; // Of events, as stored. The first step is read whatever its size.
} storage_step_range;

// The result is a storage_battle with those of its steps, or NULL.
void storage_battle_load(storage_batch *batch, const char *id, storage_step_range range,
                         storage_callback callback);

// The result of these two is a storage_pack, or NULL. The second is the one that was saved last.
void storage_pack_load(storage_batch *batch, const char *hash, storage_callback callback);
void storage_pack_load_served(storage_batch *batch, storage_callback callback);
