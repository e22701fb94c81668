#include "workbench/sim/trial.h"

#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "battle/import.h"

enum {
    PERCENT = 100,
};

typedef struct worker {
    trial *home;
    atomic_size_t *next;      // The first battle that nobody has taken.
    trial_progress *progress; // NULL in all but the calling thread.
    pthread_t thread;
    bool started;

    tally totals;
    size_t failed; // The battle that did, or SIZE_MAX.
    failure why;
} worker;

bool trial_is_stopped(const trial_control *control, failure *why) {
    return control != NULL && control->stops && !failure_set(why, "it was stopped");
}

trial_player trial_player_new(const trial *home) {
    return (trial_player){.home = home,
                          .setup = home->setup,
                          .work = memory_new(1, battle_workspace_size()),
                          .memory = memory_new(1, home->battle_bytes)};
}

void trial_player_free(trial_player *self) {
    free(self->work);
    free(self->memory);
}

void trial_player_start(trial_player *self, size_t index) {
    uint64_t words[] = {(uint64_t)self->home->plan->seed, index};
    memset(self->setup.seed, 0, sizeof self->setup.seed);
    for (size_t i = 0; i < sizeof words; i++) {
        self->setup.seed[i] = (uint8_t)(words[i / sizeof *words] >> (i % sizeof *words * CHAR_BIT));
    }
    self->state = battle_start(self->memory, self->home->pack, &self->setup, self->work);
}

bool trial_player_finish(trial_player *self, void (*watch)(void *user, trial_player *player),
                         void *user, failure *why) {
    battle_by by = self->home->plan->basic_only ? BATTLE_BY_TIMEOUT : BATTLE_BY_AI;
    battle_command commands[BATTLE_UNITS_MAX];
    battle_decision decision;
    decision.count = 0;

    for (;;) {
        battle_progress status =
            battle_advance(self->state, commands, decision.count, self->work, why);
        if (status == BATTLE_FAULT) {
            return false;
        }
        watch(user, self);
        if (status == BATTLE_ENDED) {
            return true;
        }

        battle_get_decision(self->state, &decision);
        for (size_t i = 0; i < decision.count; i++) {
            commands[i] = battle_choose(self->state, (battle_commands){commands, i},
                                        decision.deciders[i].unit, by, self->work);
        }
    }
}

static void watch_events(void *user, trial_player *player) {
    tally_events(user, battle_record_events(player->work));
}

static void *work(void *untyped) {
    worker *self = untyped;
    trial *home = self->home;
    size_t battles = (size_t)home->plan->battles;
    trial_player player = trial_player_new(home);
    tally_watch watch = {.totals = &self->totals,
                         .pack = home->pack,
                         .digests = home->digests != NULL,
                         .uptime = home->plan->uptime};
    size_t shown = SIZE_MAX;

    for (size_t index = (*self->next)++; index < battles; index = (*self->next)++) {
        if (self->progress != NULL && index * PERCENT / battles != shown) {
            shown = index * PERCENT / battles;
            self->progress(home, shown);
        }

        trial_player_start(&player, index);
        tally_begin(&watch, battle_record_state(player.state, player.work));
        if (!trial_player_finish(&player, watch_events, &watch, &self->why)) {
            self->failed = index;
            *self->next = battles;
            break;
        }
        home->outcomes[index] = (uint8_t)tally_end(&watch, battle_round(player.state));
        rewards_add_battle(&self->totals.rewards, home->pack, &player.setup, player.state);
        if (home->digests != NULL) {
            home->digests[index] = watch.digest;
        }
        if (home->plan->control != NULL) {
            home->plan->control->played++;
        }
        if (trial_is_stopped(home->plan->control, &self->why)) {
            break;
        }
    }

    tally_watch_free(&watch);
    trial_player_free(&player);
    return NULL;
}

static size_t count_workers(const trial_plan *plan) {
    cpu_set_t cores;
    int64_t count = plan->threads;
    if (count == 0) {
        count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    }
    return (size_t)fixed_min(count, plan->battles);
}

bool trial_run(trial *self, trial_progress *progress, failure *why) {
    size_t count = count_workers(self->plan);
    worker *workers = memory_new(count, sizeof *workers);
    atomic_size_t next = 0;
    self->outcomes = arena_new(&self->pool, (size_t)self->plan->battles, 1);

    // This thread is the first worker, so the battles get played even if no other can start.
    for (size_t i = 0; i < count; i++) {
        workers[i] = (worker){
            .home = self, .next = &next, .progress = i == 0 ? progress : NULL, .failed = SIZE_MAX};
        workers[i].started =
            i > 0 && pthread_create(&workers[i].thread, NULL, work, &workers[i]) == 0;
    }
    work(&workers[0]);

    size_t failed = SIZE_MAX;
    for (worker *each = workers; each < workers + count; each++) {
        if (each->started) {
            pthread_join(each->thread, NULL);
        }
        if (each->failed < failed) {
            failed = each->failed;
            failure_set(why, "the engine failed in battle %zu: %s", failed + 1, each->why.message);
        }
        tally_merge(&self->totals, &each->totals);
        tally_free(&each->totals);
    }

    if (progress != NULL) {
        progress(self, PERCENT);
    }
    free(workers);
    return failed == SIZE_MAX && !trial_is_stopped(self->plan->control, why);
}

void trial_free(trial *self) {
    tally_free(&self->totals);
    compiler_pack_free(self->pack);
    arena_free(&self->pool);
}
