#include "server/core/shares.h"

#include <stdlib.h>

#include "base/memory.h"
#include "server/core/outbox.h"

enum {
    US_PER_MS = 1000,

    // Prices, for what happens after the work itself and so cannot be timed with it.
    SENT_BYTES_PER_US = 256,
    STORED_BYTES_PER_US = 32,
    DELIVERY_US = 2,
    PIECE_OF_WORK_US = 4,
    STORAGE_WAIT_US_MIN = 10,

    // Anything longer is taken for a pause of the process, which is not the client's doing.
    COST_US_MAX = 100 * 1000,

    SLICE_US_MIN = 100,
    SLICE_US_MAX = 20 * 1000,
    DEADLINES_PER_SLICE_MAX = 128,
    WAITS_AVERAGED = 8,

    // Starts come in bursts, which the line would spread over many small commits. They join it only
    // past this backlog, to leave the rest for the battles that have begun.
    STARTING_BACKLOG_BYTES_MAX = 8 * 1024 * 1024,

    PLAY_LASTS_MS = 10 * 1000, // For this long after a turn, other work takes rests.
};

// How many times its cost a queue's work then rests, so that most turns find the server idle. The
// line's rests are short, since clients who had no part in the cost wait through them.
static const struct {
    int64_t factor;
    int64_t longest_us;
} rests[TIMERS_QUEUE_COUNT] = {[TIMERS_LINE] = {2, 10000}, [TIMERS_BACKGROUND] = {3, 300000}};

// A use is a microsecond of work: turns may take 10 ms a second, and other requests 1 ms.
static const rate_limit turn_share = {.interval_us = 100, .burst = 100000};
static const rate_limit request_share = {.interval_us = 1000, .burst = 10000};

// What the work of one of the timers' queues has cost. Each of the two sums is held to a slice:
// the first keeps the loop near its sockets, and the second keeps commits short and the backlog
// small.
typedef struct lane {
    int64_t since_poll_us;
    int64_t in_batch_us;
    int64_t rest_ends_us;
} lane;

typedef struct meter_reading {
    int64_t time_us;
    outbox_totals sent;
    size_t stored_bytes;
} meter_reading;

struct shares {
    lane lanes[TIMERS_QUEUE_COUNT];
    meter_reading work_began;

    // The two slices grow with the latest batch: the first to what its turns cost, the second to
    // half of all that it took. So other work gets its part of a busy loop or a slow disk, and
    // delays a turn by only a part of what the turn takes anyway.
    int64_t loop_slice_us;
    int64_t batch_slice_us;
    int64_t batch_taken_us;
    int64_t batch_turns_us;

    int64_t storage_wait_us; // The mean cost of a request's wait for storage and of what follows.
    storage_stopwatch
        background_watches[2]; // For the open batch and the one that is out, by turns.
    size_t open_watch;
    int64_t play_ends_ms;
};

static int64_t clamp(int64_t value, int64_t least, int64_t most) {
    if (value < least) {
        return least;
    }
    return value < most ? value : most;
}

static int64_t host_ms(const struct core *core) {
    return core->platform.monotonic_ms(core->platform.context);
}

static meter_reading read_meter(struct core *core) {
    return (meter_reading){core_work_us(core), outbox_get_totals(core),
                           storage_batch_bytes(core_batch(core))};
}

// The cost since work began or was last counted.
static int64_t count_work(struct core *core) {
    meter_reading began = core->shares->work_began;
    meter_reading now = read_meter(core);
    core->shares->work_began = now;

    return PIECE_OF_WORK_US + clamp(now.time_us - began.time_us, 0, COST_US_MAX) +
           (now.sent.bytes - began.sent.bytes) / SENT_BYTES_PER_US +
           (now.sent.deliveries - began.sent.deliveries) * DELIVERY_US +
           (int64_t)(now.stored_bytes - began.stored_bytes) / STORED_BYTES_PER_US;
}

// With no backlog, all that the lanes have put in it has left.
static bool batch_has_room(const struct core *core, timers_queue queue) {
    return core->shares->lanes[queue].in_batch_us < core->shares->batch_slice_us ||
           outbox_backlog_bytes(core) == 0;
}

static int64_t rest_left_ms(const struct core *core, timers_queue queue) {
    int64_t left_ms = core->shares->lanes[queue].rest_ends_us / US_PER_MS - host_ms(core);
    return left_ms > 0 ? left_ms : 0;
}

static bool has_room(const struct core *core, timers_queue queue) {
    return core->shares->lanes[queue].since_poll_us < core->shares->loop_slice_us &&
           batch_has_room(core, queue) && rest_left_ms(core, queue) == 0;
}

static void add_rest(struct core *core, timers_queue queue, int64_t cost_us) {
    // The line's rests limit the rate of all requests together, so load tests go without.
    bool is_lifted = queue == TIMERS_LINE && core->settings.rate_limit == 0;
    if (core->platform.work_us == NULL || rests[queue].factor == 0 || is_lifted) {
        return;
    }

    lane *resting = &core->shares->lanes[queue];
    int64_t now_us = host_ms(core) * US_PER_MS;
    if (now_us < core->shares->play_ends_ms * US_PER_MS) {
        int64_t left_us = clamp(resting->rest_ends_us - now_us, 0, INT64_MAX);
        resting->rest_ends_us =
            now_us + clamp(left_us + cost_us * rests[queue].factor, 0, rests[queue].longest_us);
    }
}

static void charge_lane(struct core *core, timers_queue queue, int64_t cost_us) {
    core->shares->lanes[queue].since_poll_us += cost_us;
    core->shares->lanes[queue].in_batch_us += cost_us;
    add_rest(core, queue, cost_us);
}

static bool draws_on_turns(const share *client) {
    return client->kind == SHARE_TURN || client->kind == SHARE_AHEAD_OF_TURN;
}

// Turns count with deadlines, which are turns too.
static timers_queue lane_of(const struct core *core, const share *client) {
    if (draws_on_turns(client) ? rate_wait_ms(core, &client->turns, turn_share) > 0
                               : rate_wait_ms(core, &client->requests, request_share) > 0) {
        return TIMERS_BACKGROUND;
    }
    bool may_start =
        client->kind == SHARE_START && outbox_backlog_bytes(core) < STARTING_BACKLOG_BYTES_MAX;
    return client->kind == SHARE_TURN || may_start ? TIMERS_DEADLINES : TIMERS_LINE;
}

// When all that their requests have used will have come back, so a client's wait grows with their
// use.
static int64_t rank_of(const struct core *core, const share *client) {
    return clamp(client->requests.spent_until_us, host_ms(core) * US_PER_MS, INT64_MAX);
}

bool shares_admit(struct core *core, share *client, share_kind kind) {
    client->kind = kind;
    timers_queue queue = lane_of(core, client);
    if (queue == TIMERS_DEADLINES) {
        if (kind == SHARE_TURN) {
            core->shares->play_ends_ms = host_ms(core) + PLAY_LASTS_MS;
        }
        return true;
    }
    if (queue == TIMERS_LINE && !timers_has_any(core, queue) && has_room(core, queue)) {
        return true;
    }

    core->counters.requests_delayed++;
    if (queue == TIMERS_LINE) {
        timers_set_in_line(core, &client->place, rank_of(core, client));
    } else {
        timers_set_background(core, &client->place);
    }
    return false;
}

void shares_hurry(struct core *core, share *client) {
    if (draws_on_turns(client)) {
        return;
    }
    client->kind = SHARE_AHEAD_OF_TURN;
    if (lane_of(core, client) == TIMERS_LINE) {
        timers_set_in_line(core, &client->place, rank_of(core, client));
    }
}

void shares_begin_work(struct core *core) {
    struct shares *shares = core->shares;
    if (outbox_backlog_bytes(core) == 0) {
        shares->lanes[TIMERS_LINE].in_batch_us = 0;
        shares->lanes[TIMERS_BACKGROUND].in_batch_us = 0;
    }
    shares->work_began = read_meter(core);
}

void shares_charge(struct core *core, share *client, int64_t storage_us) {
    struct shares *shares = core->shares;
    timers_queue queue = lane_of(core, client);
    int64_t cost_us = count_work(core);
    storage_us = clamp(storage_us, 0, COST_US_MAX);

    charge_lane(core, queue, cost_us);
    if (storage_us > 0) {
        add_rest(core, queue, storage_us);
        shares->storage_wait_us +=
            (storage_us + cost_us - shares->storage_wait_us) / WAITS_AVERAGED;
    }

    // Background work is paid for by waiting. It adds no debt, so a client who stops is soon even.
    if (queue != TIMERS_BACKGROUND && draws_on_turns(client)) {
        rate_charge(core, &client->turns, turn_share, cost_us + storage_us);
    }

    // Even a request that a turn took forward counts here, or it would cost no place in line.
    if (client->kind != SHARE_TURN && rate_wait_ms(core, &client->requests, request_share) == 0) {
        rate_charge(core, &client->requests, request_share, cost_us + storage_us);
    }
}

static void time_next_operation(struct core *core, storage_stopwatch *watch) {
    if (core->platform.work_us != NULL) {
        watch->clock_us = core->platform.work_us;
        watch->context = core->platform.context;
        storage_batch_time_next(core_batch(core), watch);
    }
}

// What the operation will cost is known only afterwards, so the batch is charged the mean.
const int64_t *shares_time_storage(struct core *core, const share *client) {
    core->shares->lanes[lane_of(core, client)].in_batch_us +=
        clamp(core->shares->storage_wait_us, STORAGE_WAIT_US_MIN, COST_US_MAX);

    storage_stopwatch *watch = storage_batch_scratch(core_batch(core), sizeof *watch);
    time_next_operation(core, watch);
    return &watch->elapsed_us;
}

void shares_begin_slice(struct core *core) {
    for (size_t i = 0; i < COUNT_OF(core->shares->lanes); i++) {
        core->shares->lanes[i].since_poll_us = 0;
    }
}

static bool fire_and_charge(struct core *core, timers_queue queue) {
    shares_begin_work(core);
    if (!timers_run_next(core, queue)) {
        return false;
    }
    charge_lane(core, queue, count_work(core));
    return true;
}

// Deadlines yield only to the sockets, and never wait for a batch.
static void run_deadlines(struct core *core) {
    int64_t ends_us = core_work_us(core) + core->shares->loop_slice_us;
    for (int i = 0; i < DEADLINES_PER_SLICE_MAX && core_work_us(core) < ends_us; i++) {
        if (!fire_and_charge(core, TIMERS_DEADLINES)) {
            return;
        }
    }
}

static void run_background(struct core *core) {
    struct shares *shares = core->shares;
    bool ran = true;
    while (ran && has_room(core, TIMERS_BACKGROUND)) {
        time_next_operation(core, &shares->background_watches[shares->open_watch]);
        ran = fire_and_charge(core, TIMERS_BACKGROUND);
        storage_batch_time_next(core_batch(core), NULL);
    }
}

void shares_run(struct core *core) {
    shares_begin_slice(core);
    timers_begin_tick(core);

    run_deadlines(core);
    while (has_room(core, TIMERS_LINE) && fire_and_charge(core, TIMERS_LINE)) {
    }
    run_background(core);
}

static int64_t lane_wait_ms(const struct core *core, timers_queue queue) {
    return timers_has_any(core, queue) && batch_has_room(core, queue) ? rest_left_ms(core, queue)
                                                                      : CORE_NEVER;
}

int64_t shares_wait_ms(const struct core *core) {
    int64_t wait_ms = clamp(lane_wait_ms(core, TIMERS_LINE), 0, timers_wait_ms(core));
    return clamp(lane_wait_ms(core, TIMERS_BACKGROUND), 0, wait_ms);
}

static bool lane_waits_for_batch(const struct core *core, timers_queue queue) {
    return timers_has_any(core, queue) && !batch_has_room(core, queue) &&
           rest_left_ms(core, queue) == 0;
}

bool shares_wait_for_batch(const struct core *core) {
    return lane_waits_for_batch(core, TIMERS_LINE) || lane_waits_for_batch(core, TIMERS_BACKGROUND);
}

void shares_batch_taken(struct core *core) {
    struct shares *shares = core->shares;
    shares->open_watch = 1 - shares->open_watch;
    shares->batch_taken_us = core_work_us(core);
    shares->batch_turns_us = shares->lanes[TIMERS_DEADLINES].in_batch_us;
    for (size_t i = 0; i < COUNT_OF(shares->lanes); i++) {
        shares->lanes[i].in_batch_us = 0;
    }
}

void shares_batch_committed(struct core *core) {
    struct shares *shares = core->shares;
    int64_t took_us = core_work_us(core) - shares->batch_taken_us + shares->batch_turns_us;
    shares->loop_slice_us = clamp(shares->batch_turns_us, SLICE_US_MIN, SLICE_US_MAX);
    shares->batch_slice_us = clamp(took_us / 2, SLICE_US_MIN, SLICE_US_MAX);

    storage_stopwatch *watch = &shares->background_watches[1 - shares->open_watch];
    add_rest(core, TIMERS_BACKGROUND, clamp(watch->elapsed_us, 0, COST_US_MAX));
    watch->elapsed_us = 0;
}

void shares_open(struct core *core) {
    core->shares = memory_new(1, sizeof *core->shares);
    core->shares->loop_slice_us = SLICE_US_MIN;
    core->shares->batch_slice_us = SLICE_US_MIN;
}

void shares_close(struct core *core) {
    free(core->shares);
}
