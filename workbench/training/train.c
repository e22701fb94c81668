// Plays every stage of the built-in games as a server would, for the compiler to learn from. The
// battles are the same in every build, and so is what it learns.
#include <stdlib.h>

#include "battle/battle.h"
#include "battle/import.h"
#include "battle/record.h"
#include "content/content.h"
#include "protocol/compact/encoder.h"

enum {
    BATTLES_PER_STAGE = 24,
    LEVELS = 12,
    STEPS_MAX = 200,
    STEPS_PER_SAVE = 8,
};

typedef struct trainer {
    battle_workspace *work;
    compact_encoder *encoder;
    buffer out;
    arena pool;
} trainer;

// In both encodings, for the first side.
static void encode(trainer *self, battle_record record, const char *list) {
    battle_json_message message = {
        slice_of("{\"type\":\"news\",\"step\":1}"), record, list, 0, {0}};
    self->out.length = 0;
    battle_json_write_message(&self->out, &message);
    compact_encode(self->encoder, &message, &self->pool);
    arena_clear(&self->pool);
}

// Fills in a command for each unit that must decide, and returns how many there are.
static size_t decide(trainer *self, const battle *state, battle_command *commands) {
    battle_decision decision;
    battle_get_decision(state, &decision);
    for (size_t i = 0; i < decision.count; i++) {
        battle_decider who = decision.deciders[i];
        encode(self, battle_record_prompt(state, who.seat, NULL, 0, self->work), NULL);
        commands[i] = battle_choose(state, (battle_commands){commands, i}, who.unit, BATTLE_BY_AI,
                                    self->work);
    }
    return decision.count;
}

static void play(trainer *self, const battle_pack *pack, const battle_setup *setup) {
    failure why;
    size_t size = battle_size(pack, setup, &why);
    if (size == 0) {
        return;
    }

    void *memory = memory_new(1, size);
    battle *state = battle_start(memory, pack, setup, self->work);
    encode(self, battle_record_state(state, self->work), NULL);

    battle_command commands[BATTLE_UNITS_MAX];
    size_t count = 0;
    for (int step = 1; step <= STEPS_MAX &&
                       battle_advance(state, commands, count, self->work, &why) == BATTLE_DECIDING;
         step++) {
        encode(self, battle_record_events(self->work), "events");
        battle_hash(state);
        if (step % STEPS_PER_SAVE == 0) {
            battle_save(state, &self->out);
        }
        count = decide(self, state, commands);
    }
    free(memory);
}

// The party is a new player and the game's companions, in every size and at many levels.
static void play_stage(trainer *self, const battle_pack *pack, const battle_stage *stage) {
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
        play(self, pack, &(battle_setup){stage->id, {(uint8_t)i}, seats, count, {0}});
    }
}

// A game that does not load teaches nothing, and is for the tests to complain of.
int main(void) {
    trainer self = {.work = memory_new(1, battle_workspace_size()),
                    .encoder = compact_encoder_new(0)};
    for (size_t game = 0; content_game_names[game] != NULL; game++) {
        buffer report = {0};
        battle_pack *pack = import_files(*content_games[game], (compiler_options){0}, &report);
        for (size_t i = 0; pack != NULL && i < battle_stage_count(pack); i++) {
            play_stage(&self, pack, battle_stage_at(pack, i));
        }
        compact_forget_addresses(self.encoder);
        compiler_pack_free(pack);
        buffer_free(&report);
    }
    compact_encoder_free(self.encoder);
    buffer_free(&self.out);
    arena_free(&self.pool);
    free(self.work);
    return EXIT_SUCCESS;
}
