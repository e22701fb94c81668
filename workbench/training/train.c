// Plays every stage of the built-in games as a server would, for the compiler to learn from. The
// battles are the same in every build, and so is what it learns.
#include <stdlib.h>

#include "battle/battle.h"
#include "battle/import.h"
#include "battle/record.h"
#include "content/content.h"

enum {
    BATTLES_PER_STAGE = 24,
    LEVELS = 12,
    STEPS_MAX = 200,
    STEPS_PER_SAVE = 8,
};

// Fills in a command for each unit that must decide, and returns how many there are.
static size_t decide(const battle *state, battle_command *commands, battle_workspace *work) {
    battle_decision decision;
    battle_get_decision(state, &decision);
    for (size_t i = 0; i < decision.count; i++) {
        battle_decider who = decision.deciders[i];
        battle_record_prompt(state, who.seat, NULL, 0, work);
        commands[i] =
            battle_choose(state, (battle_commands){commands, i}, who.unit, BATTLE_BY_AI, work);
    }
    return decision.count;
}

static void play(const battle_pack *pack, const battle_setup *setup, battle_workspace *work) {
    failure why;
    size_t size = battle_size(pack, setup, &why);
    if (size == 0) {
        return;
    }

    void *memory = memory_new(1, size);
    battle *state = battle_start(memory, pack, setup, work);
    battle_record_state(state, work);

    battle_command commands[BATTLE_UNITS_MAX];
    size_t count = 0;
    buffer snapshot = {0};
    for (int step = 1;
         step <= STEPS_MAX && battle_advance(state, commands, count, work, &why) == BATTLE_DECIDING;
         step++) {
        battle_hash(state);
        if (step % STEPS_PER_SAVE == 0) {
            battle_save(state, &snapshot);
        }
        count = decide(state, commands, work);
    }
    buffer_free(&snapshot);
    free(memory);
}

// The party is a new player and the game's companions, in every size and at many levels.
static void play_stage(const battle_pack *pack, const battle_stage *stage, battle_workspace *work) {
    static const char *const names[] = {"a", "b", "c", "d", "e"};
    for (size_t i = 0; i < BATTLES_PER_STAGE; i++) {
        battle_seat seats[COUNT_OF(names)];
        size_t count = 1 + i % COUNT_OF(names);
        for (size_t seat = 0; seat < count; seat++) {
            const battle_companion *friend = seat > 0 ? battle_companion_at(pack, seat - 1) : NULL;
            seats[seat] = (battle_seat){
                .player = names[seat],
                .side = stage->versus ? (int)seat % BATTLE_SIDES : 0,
                .level = 1 + (int)i % LEVELS,
                .lineup = friend != NULL ? friend->lineup : battle_starter_units(pack),
            };
        }
        play(pack, &(battle_setup){stage->id, {(uint8_t)i}, seats, count, {0}}, work);
    }
}

// A game that does not load teaches nothing, and is for the tests to complain of.
int main(void) {
    battle_workspace *work = memory_new(1, battle_workspace_size());
    for (size_t game = 0; content_game_names[game] != NULL; game++) {
        buffer report = {0};
        battle_pack *pack = import_files(*content_games[game], (compiler_options){0}, &report);
        for (size_t i = 0; pack != NULL && i < battle_stage_count(pack); i++) {
            play_stage(pack, battle_stage_at(pack, i), work);
        }
        compiler_pack_free(pack);
        buffer_free(&report);
    }
    free(work);
    return EXIT_SUCCESS;
}
