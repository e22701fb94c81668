// The rules engine alone, in turn with Pokémon Showdown's simulator on the same core.

#include <signal.h>
#include <stdlib.h>
#include <time.h>

#include "base/memory.h"
#include "battle/battle.h"
#include "battle/import.h"
#include "content/content.h"
#include "tests/bench/figures.h"
#include "tests/bench/process.h"

enum {
    LEVEL = 5,
    ROUND_MS = 300,
    WARM_MS = 4000, // For Node.js to compile the simulator.
};

static const char showdown_script[] = BENCH_SOURCE_FOLDER "/showdown.js";

typedef struct rig {
    battle_pack *pack;
    battle_seat seats[BENCH_SEATS];
    battle_setup setup;
    battle_workspace *work;
    void *memory;
    uint64_t battles;
} rig;

// A new player and the sample game's companions, so that every kind of skill is in play.
static void set_up(rig *self) {
    static const char *const names[BENCH_SEATS] = {"a", "b", "c", "d", "e"};
    buffer report = {0};
    self->pack = import_files(content_sample, (compiler_options){0}, &report);
    if (self->pack == NULL) {
        bench_fail("%s", buffer_text(&report));
    }
    buffer_free(&report);

    for (size_t i = 0; i < BENCH_SEATS; i++) {
        self->seats[i] = (battle_seat){.player = names[i], .level = LEVEL};
        self->seats[i].lineup = i < battle_companion_count(self->pack)
                                    ? battle_companion_at(self->pack, i)->lineup
                                    : battle_starter_units(self->pack);
    }
    self->setup = (battle_setup){.stage = "tower", .seats = self->seats, .seat_count = BENCH_SEATS};

    failure why;
    size_t size = battle_size(self->pack, &self->setup, &why);
    if (size == 0) {
        bench_fail("%s", why.message);
    }
    self->memory = memory_new(1, size);
    self->work = memory_new(1, battle_workspace_size());
}

// Returns how many actions it took.
static size_t play_battle(rig *self) {
    self->battles++;
    memcpy(self->setup.seed, &self->battles, sizeof self->battles);
    battle *state = battle_start(self->memory, self->pack, &self->setup, self->work);
    battle_command commands[BATTLE_UNITS_MAX];
    battle_decision decision = {0};
    size_t actions = 0;

    for (;;) {
        failure why;
        battle_progress progress =
            battle_advance(state, commands, decision.count, self->work, &why);
        if (progress == BATTLE_FAULT) {
            bench_fail("A battle faulted: %s", why.message);
        }
        actions += battle_action_count(self->work);
        if (progress == BATTLE_ENDED) {
            return actions;
        }

        battle_get_decision(state, &decision);
        for (size_t i = 0; i < decision.count; i++) {
            commands[i] = battle_choose(state, (battle_commands){0}, decision.deciders[i].unit,
                                        BATTLE_BY_AI, self->work);
        }
    }
}

static double engine_rate(rig *self) {
    process_move_to(PROCESS_SERVER_CORE);
    double began = clock_seconds(CLOCK_PROCESS_CPUTIME_ID);
    double seconds = 0;
    size_t actions = 0;

    while (seconds * 1000 < ROUND_MS) {
        actions += play_battle(self);
        seconds = clock_seconds(CLOCK_PROCESS_CPUTIME_ID) - began;
    }
    process_move_to(PROCESS_LOAD_CORE);
    return (double)actions / seconds;
}

static double showdown_rate(process *showdown, int milliseconds) {
    double began = process_cpu_seconds(showdown);
    (void)fprintf(showdown->input, "%d\n", milliseconds);
    (void)fflush(showdown->input);

    double moves = strtod(process_read_line(showdown), NULL);
    return moves / (process_cpu_seconds(showdown) - began);
}

void measure_engine(const bench_settings *settings) {
    rig engine = {0};
    set_up(&engine);
    process showdown =
        process_start(PROCESS_SERVER_CORE, ARGUMENTS("node", showdown_script), NULL, STDERR_FILENO);
    showdown_rate(&showdown, settings->quick ? WARM_MS : 3 * WARM_MS);

    for (int64_t round = 0; round < settings->rounds; round++) {
        // They take turns at going first.
        double actions = round % 2 == 0 ? engine_rate(&engine) : 0;
        double moves = showdown_rate(&showdown, ROUND_MS);
        actions = round % 2 == 0 ? actions : engine_rate(&engine);
        figures_add("engine_over_showdown", actions / moves);
        figures_add("engine_actions_per_s", actions);
        figures_add("showdown_moves_per_s", moves);
    }

    process_stop(&showdown, SIGKILL);
    free(engine.work);
    free(engine.memory);
    compiler_pack_free(engine.pack);
}
