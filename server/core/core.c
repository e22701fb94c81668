#include "server/core/core.h"

#include <stdlib.h>

#include "server/core/intake.h"
#include "server/core/nodes.h"
#include "server/core/outbox.h"
#include "server/core/packs.h"
#include "server/core/sessions.h"
#include "server/core/shares.h"
#include "server/core/timers.h"

enum {
    // A commit that takes longer than this stops the game's clock until it is done.
    COMMIT_GRACE_MS = 250,
};

static void begin_input(struct core *core) {
    timers_read_clock(core);
}

static void end_input(struct core *core) {
    outbox_settle(core);
    PARTS_TELL(input_ended, core);
}

static bool runs_timers(const struct core *core) {
    return core->ready && !core->stopping && !outbox_is_full(core);
}

struct core *core_new(const core_part *const *parts, size_t part_count,
                      const core_platform *platform, const core_settings *settings,
                      battle_pack *pack) {
    struct core *core = memory_new(1, sizeof *core);
    core->platform = *platform;
    core->settings = *settings;

    timers_open(core);
    outbox_open(core);
    shares_open(core);
    packs_open(core);
    sessions_open(core);
    parts_open(core, parts, part_count);
    (settings->pack_is_stored ? packs_follow : packs_set_current)(core, pack);
    return core;
}

void core_free(struct core *core) {
    if (core == NULL) {
        return;
    }

    parts_close(core);
    sessions_close(core);
    packs_close(core);
    shares_close(core);
    outbox_close(core);
    timers_close(core);
    free(core);
}

bool core_is_ready(const struct core *core) {
    return core->ready;
}

session_id core_connect(struct core *core, void *link, uint64_t address) {
    begin_input(core);
    session_id id = sessions_connect(core, link, address);
    end_input(core);
    return id;
}

void core_receive(struct core *core, session_id id, slice message) {
    begin_input(core);
    intake_receive(core, id, message);
    end_input(core);
}

void core_alive(struct core *core, session_id id) {
    begin_input(core);
    sessions_alive(core, id);
}

void core_hang_up(struct core *core, session_id id) {
    begin_input(core);
    sessions_hang_up(core, id);
    end_input(core);
}

void core_dismiss(struct core *core, session_id id, goodbye_reason reason) {
    begin_input(core);
    sessions_dismiss(core, id, reason);
    end_input(core);
}

void core_disconnect(struct core *core, session_id id) {
    begin_input(core);
    sessions_disconnect(core, id);
    end_input(core);
}

void core_begin_poll(struct core *core) {
    timers_begin_poll(core);
    shares_begin_slice(core);
}

void core_end_poll(struct core *core) {
    timers_end_poll(core);
}

void core_tick(struct core *core) {
    begin_input(core);
    if (runs_timers(core)) {
        shares_run(core);
    }
    end_input(core);
}

int64_t core_wait_ms(struct core *core) {
    timers_read_clock(core);
    return runs_timers(core) ? shares_wait_ms(core) : CORE_NEVER;
}

bool core_waits_for_batch(const struct core *core) {
    return shares_wait_for_batch(core);
}

storage_batch *core_take_batch(struct core *core) {
    storage_batch *batch = outbox_take_batch(core);
    if (batch != NULL) {
        PARTS_TELL(batch_taken, core, storage_batch_writes(batch));
        timers_read_clock(core);
        timers_hold(core, COMMIT_GRACE_MS);
        shares_batch_taken(core);
    }
    return batch;
}

static void stop(struct core *core) {
    core->stopping = true;
    if (core->ready) {
        PARTS_TELL(stopping, core);
        sessions_stop(core);
    }
}

void core_batch_committed(struct core *core, storage_batch *batch) {
    timers_release(core);
    PARTS_TELL(batch_committed, core);
    shares_batch_committed(core);
    outbox_batch_committed(core, batch);
    if (outbox_committed_batch(core) == core->last_batch) {
        stop(core);
    }

    if (!core->ready && !core->stopping && core_is_settled(core)) {
        core->ready = true;
        begin_input(core);
        PARTS_TELL(started, core);
    }
    end_input(core);
}

bool core_is_settled(const struct core *core) {
    return outbox_last_batch(core) == outbox_committed_batch(core);
}

void core_set_pack(struct core *core, battle_pack *pack) {
    begin_input(core);
    packs_set_current(core, pack);
    end_input(core);
}

void core_follow_pack(struct core *core, battle_pack *pack) {
    begin_input(core);
    packs_follow(core, pack);
    end_input(core);
}

void core_set_disk_low(struct core *core, bool low) {
    core->disk_low = low;
}

void core_set_draining(struct core *core, bool draining) {
    core->draining = draining;
}

bool core_is_draining(const struct core *core) {
    return core->draining;
}

void core_call(struct core *core, void (*work)(void *context), void *context) {
    begin_input(core);
    work(context);
    end_input(core);
}

void core_stop(struct core *core) {
    if (core->stopping || core->last_batch != 0) {
        return;
    }

    begin_input(core);
    if (core->ready && PARTS_ASK(delays_stop, false, core)) {
        core->last_batch = outbox_last_batch(core);
    } else {
        stop(core);
    }
    end_input(core);
}
