#include "server/battles/pruning.h"

#include "server/core/nodes.h"
#include "server/core/timers.h"
#include "storage/operations/prune.h"

enum {
    PRUNE_EVERY_MS = 60 * 1000,
};

struct pruning {
    timer next_slice;
    int64_t last_turn_ms; // When that last fired, whichever node was to prune.
};

PART_STATE(pruning)

static void on_pruned(void *context, const void *more) {
    struct core *core = context;
    if (more != NULL) {
        timers_set_background(core, &pruning_state(core)->next_slice);
    } else {
        timers_set(core, &pruning_state(core)->next_slice, timers_now(core) + PRUNE_EVERY_MS);
    }
}

static void prune(struct core *core, timer *fired) {
    int64_t elapsed_ms = timers_now(core) - pruning_state(core)->last_turn_ms;
    pruning_state(core)->last_turn_ms = timers_now(core);
    if (!nodes_is_coordinator(core, "pruning")) {
        timers_set(core, fired, timers_now(core) + PRUNE_EVERY_MS);
        return;
    }

    storage_retention retention = {
        .unix_ms = core_unix_ms(core),
        .elapsed_ms = elapsed_ms,
        .replays_ms = core->settings.replay_retention_ms,
        .results_ms = core->settings.result_retention_ms,
        .tokens_ms = core->settings.session_ttl_ms,
        .reports_ms = core->settings.report_retention_ms,
    };
    storage_prune(core_batch(core), &retention, (storage_callback){on_pruned, core});
    PARTS_TELL(pruning, core);
}

static void open_pruning(struct core *core) {
    pruning_state(core)->next_slice.fire = prune;
}

static void start_pruning(struct core *core) {
    pruning_state(core)->last_turn_ms = timers_now(core);
    timers_set_background(core, &pruning_state(core)->next_slice);
}

const core_part pruning_part = {
    .state_size = sizeof(struct pruning),
    .open = open_pruning,
    .hooks = HOOKS(ON(started, start_pruning)),
};
