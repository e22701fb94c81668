// A byte that picks one of the random games, one that picks a decision of its battle, and then
// pairs of varints: which field of that snapshot to damage, and its new value. Whatever still loads
// can be described, saved again and played on, though it may fault.
#include "base/codec.h"
#include "tests/battle/engine/games/game.h"
#include "tests/fuzz/fuzz.h"

enum {
    GAMES = 256,
    DECISIONS = 16,
    STEPS_MAX = 2,
    SNAPSHOT_FIELDS_MAX = 8192,
};

static game games[GAMES];
static buffer snapshots[GAMES][DECISIONS];
static battle_workspace *work;

static void check_saves_alike(const game *made, const battle *state) {
    failure why;
    buffer saved = {0};
    void *memory = memory_new(1, made->size);
    battle_save(state, &saved);

    const battle *again =
        battle_load(memory, made->pack, &made->setup, buffer_slice(&saved), work, &why);
    FUZZ_REQUIRE(again != NULL && battle_hash(again) == battle_hash(state));
    free(memory);
    buffer_free(&saved);
}

static void play_on(const game *made, battle *state) {
    dice luck = made->luck;
    battle_progress status = BATTLE_DECIDING;
    for (int step = 0; step < STEPS_MAX && status == BATTLE_DECIDING; step++) {
        battle_decision decision;
        battle_get_decision(state, &decision);
        game_digest(0, battle_record_state(state, work));
        for (size_t i = 0; i < decision.count; i++) {
            game_digest(0, battle_record_prompt(state, decision.deciders[i].seat, NULL, 0, work));
        }

        failure why;
        battle_command commands[GAME_COMMANDS_MAX];
        size_t count = game_choose(state, made->setup.seat_count, &luck, work, commands);
        status = battle_advance(state, commands, count, work, &why);
        game_digest(0, battle_record_events(work));
    }
}

// Keeps the first decisions. Those in the middle of resolution fill the places from the last.
static void prepare(uint8_t number) {
    game *made = &games[number];
    game_make(made, number);
    battle *state = battle_start(memory_new(1, made->size), made->pack, &made->setup, work);
    battle_command commands[GAME_COMMANDS_MAX];
    size_t count = 0;
    size_t choices = 0;
    failure why;

    for (size_t step = 0; step < 2 * DECISIONS &&
                          battle_advance(state, commands, count, work, &why) == BATTLE_DECIDING;
         step++) {
        battle_decision decision;
        battle_get_decision(state, &decision);
        size_t place = decision.mid_resolution ? DECISIONS - 1 - choices++ % DECISIONS : step;
        if (place < DECISIONS && snapshots[number][place].length == 0) {
            battle_save(state, &snapshots[number][place]);
        }
        count = game_choose(state, made->setup.seat_count, &made->luck, work, commands);
    }
    free(state);
}

static void damage(slice snapshot, slice changes, buffer *out) {
    static uint64_t fields[SNAPSHOT_FIELDS_MAX];
    size_t count = 0;
    for (codec_reader in = {.rest = snapshot}; in.rest.length > 0 && count < SNAPSHOT_FIELDS_MAX;) {
        fields[count++] = codec_get_unsigned(&in, UINT64_MAX);
    }

    for (codec_reader in = {.rest = changes}; in.rest.length > 0 && count > 0;) {
        size_t from_end = codec_get_unsigned(&in, UINT64_MAX) % count;
        fields[count - 1 - from_end] = codec_get_unsigned(&in, UINT64_MAX);
    }
    for (size_t i = 0; i < count; i++) {
        codec_put_unsigned(out, fields[i]);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2) {
        return 0;
    }
    work = work != NULL ? work : memory_new(1, battle_workspace_size());
    const game *made = &games[data[0]];
    if (made->pack == NULL) {
        prepare(data[0]);
    }

    buffer snapshot = {0};
    damage(buffer_slice(&snapshots[data[0]][data[1] % DECISIONS]),
           (slice){(const char *)data + 2, size - 2}, &snapshot);

    failure why;
    void *memory = memory_new(1, made->size);
    battle *state =
        battle_load(memory, made->pack, &made->setup, buffer_slice(&snapshot), work, &why);
    FUZZ_REQUIRE(state != NULL || size > 2 || snapshot.length == 0);
    if (state != NULL) {
        check_saves_alike(made, state);
        play_on(made, state);
    }
    free(memory);
    buffer_free(&snapshot);
    return 0;
}
