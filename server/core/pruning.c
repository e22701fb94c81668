#include "server/core/pruning.h"

#include <stdlib.h>

#include "base/memory.h"
#include "server/core/cluster/cluster.h"
#include "server/core/timers.h"
#include "storage/prune.h"

enum {
    PRUNE_EVERY_MS = 60 * 1000,
};

struct pruning {
    timer next_slice;
};

static void on_pruned(void *context, const void *more) {
    struct core *core = context;
    if (more != NULL) {
        timers_set_background(core, &core->pruning->next_slice);
    } else {
        timers_set(core, &core->pruning->next_slice, timers_now(core) + PRUNE_EVERY_MS);
    }
}

static int64_t cutoff(int64_t now_ms, int64_t retention_ms) {
    return retention_ms > 0 ? now_ms - retention_ms : 0;
}

static void prune(struct core *core, timer *fired) {
    if (cluster_keeper(core, "pruning") != core->settings.node) {
        timers_set(core, fired, timers_now(core) + PRUNE_EVERY_MS);
        return;
    }

    int64_t now_ms = core_unix_ms(core);
    storage_retention retention = {
        .replays_before_unix_ms = cutoff(now_ms, core->settings.replay_retention_ms),
        .results_before_unix_ms = cutoff(now_ms, core->settings.result_retention_ms),
        .unix_ms = now_ms,
    };
    storage_prune(core_batch(core), &retention, (storage_callback){on_pruned, core});
}

static void open_pruning(struct core *core) {
    core->pruning = memory_new(1, sizeof *core->pruning);
    core->pruning->next_slice.fire = prune;
}

static void start_pruning(struct core *core) {
    timers_set_background(core, &core->pruning->next_slice);
}

static void close_pruning(struct core *core) {
    free(core->pruning);
}

const core_part pruning_part = {
    .open = open_pruning,
    .start = start_pruning,
    .close = close_pruning,
};
