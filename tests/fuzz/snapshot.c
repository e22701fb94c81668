// A byte that picks one of the random games, and then a snapshot of its battle. Whatever loads can
// be described, saved again and played on, though it may fault.
#include "tests/battle/engine/games/game.h"
#include "tests/fuzz/fuzz.h"

enum {
    GAMES = 256,
    STEPS_MAX = 6,
};

static game games[GAMES];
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
    battle_status status = BATTLE_DECIDING;
    for (int step = 0; step < STEPS_MAX && status == BATTLE_DECIDING; step++) {
        battle_decision decision;
        battle_get_decision(state, &decision);
        game_digest(0, battle_record_state(state, work));
        for (size_t i = 0; i < decision.count; i++) {
            game_digest(0, battle_record_choices(state, decision.deciders[i].unit, work));
        }

        failure why;
        battle_command commands[GAME_COMMANDS_MAX];
        size_t count = game_choose(state, made->setup.seat_count, &luck, work, commands);
        status = battle_advance(state, commands, count, work, &why);
        game_digest(0, battle_record_events(work));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) {
        return 0;
    }
    game *made = &games[data[0]];
    if (made->pack == NULL) {
        game_make(made, data[0]);
    }
    work = work != NULL ? work : memory_new(1, battle_workspace_size());

    failure why;
    void *memory = memory_new(1, made->size);
    battle *state = battle_load(memory, made->pack, &made->setup,
                                (slice){(const char *)data + 1, size - 1}, work, &why);
    if (state != NULL) {
        check_saves_alike(made, state);
        play_on(made, state);
    }
    free(memory);
    return 0;
}
