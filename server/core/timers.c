#include "server/core/timers.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/memory.h"

enum {
    // Background work is served in the order of asking, but after work that took a microsecond,
    // the same timer counts as having asked this many later.
    SETBACK_PER_US = 256,

    // Anything longer is taken for a pause of the process, which is not the work's doing.
    TOOK_US_MAX = 100 * 1000,
};

typedef struct heap_entry {
    int64_t rank; // A deadline's is when it is due.
    uint64_t order;
    timer *subject;
} heap_entry;

typedef struct heap {
    heap_entry *entries;
    size_t count;
    size_t capacity;
} heap;

struct timers {
    heap queues[TIMERS_QUEUE_COUNT];
    uint64_t next_order;
    uint64_t tick_order; // The first that was given out during this tick.
    const timer *firing; // Only to compare, since it may have been freed.
    int64_t fired_us;

    int64_t now_ms;
    int64_t reached_ms; // What `now_ms` would be if the sockets had been read.
    int64_t lost_ms;    // How long the clock has stood still in all.
    int64_t held_at_ms;
    int64_t poll_began_ms;
    int64_t read_until_ms; // All that came before this has been read. CORE_NEVER without polls.
};

static bool is_earlier(const heap_entry *left, const heap_entry *right) {
    return left->rank != right->rank ? left->rank < right->rank : left->order < right->order;
}

static void put(heap *queue, size_t index, heap_entry entry) {
    queue->entries[index] = entry;
    entry.subject->place = (uint32_t)index + 1;
}

// Fills the hole at `index` with the entry, moving it up or down to where it belongs.
static void settle(heap *queue, size_t index, heap_entry entry) {
    while (index > 0 && is_earlier(&entry, &queue->entries[(index - 1) / 2])) {
        put(queue, index, queue->entries[(index - 1) / 2]);
        index = (index - 1) / 2;
    }

    for (size_t child = index * 2 + 1; child < queue->count; child = index * 2 + 1) {
        if (child + 1 < queue->count &&
            is_earlier(&queue->entries[child + 1], &queue->entries[child])) {
            child++;
        }
        if (!is_earlier(&queue->entries[child], &entry)) {
            break;
        }
        put(queue, index, queue->entries[child]);
        index = child;
    }
    put(queue, index, entry);
}

void timers_cancel(struct core *core, timer *subject) {
    if (subject->place == 0) {
        return;
    }

    heap *queue = &core->timers->queues[subject->queue];
    size_t index = subject->place - 1;
    subject->place = 0;
    if (index < --queue->count) {
        settle(queue, index, queue->entries[queue->count]);
    }
}

static void enqueue(struct core *core, timer *subject, timers_queue which, int64_t rank) {
    timers_cancel(core, subject);
    subject->queue = which;

    heap *queue = &core->timers->queues[subject->queue];
    if (queue->count == queue->capacity) {
        queue->capacity = queue->capacity * 2 + 16;
        queue->entries = memory_resize(queue->entries, queue->capacity, sizeof *queue->entries);
    }
    queue->count++;
    settle(queue, queue->count - 1, (heap_entry){rank, core->timers->next_order++, subject});
}

void timers_set(struct core *core, timer *subject, int64_t due_ms) {
    const heap *deadlines = &core->timers->queues[TIMERS_DEADLINES];
    bool unchanged = timers_is_set(subject) && subject->queue == TIMERS_DEADLINES &&
                     deadlines->entries[subject->place - 1].rank == due_ms;
    if (!unchanged) {
        enqueue(core, subject, TIMERS_DEADLINES, due_ms);
    }
}

void timers_set_background(struct core *core, timer *subject) {
    const struct timers *timers = core->timers;
    int64_t now_us = core_work_us(core);
    int64_t took_us = subject == timers->firing ? now_us - timers->fired_us : 0;
    took_us = took_us < TOOK_US_MAX ? took_us : TOOK_US_MAX;
    enqueue(core, subject, TIMERS_BACKGROUND, now_us + took_us * SETBACK_PER_US);
}

void timers_set_in_line(struct core *core, timer *subject, int64_t rank) {
    enqueue(core, subject, TIMERS_LINE, rank);
}

bool timers_has_any(const struct core *core, timers_queue queue) {
    return core->timers->queues[queue].count > 0;
}

size_t timers_count(const struct core *core) {
    size_t count = 0;
    for (size_t i = 0; i < TIMERS_QUEUE_COUNT; i++) {
        count += core->timers->queues[i].count;
    }
    return count;
}

int64_t timers_now(const struct core *core) {
    return core->timers->now_ms;
}

static int64_t next_deadline_ms(const struct timers *timers) {
    const heap *deadlines = &timers->queues[TIMERS_DEADLINES];
    return deadlines->count > 0 ? deadlines->entries[0].rank : CORE_NEVER;
}

void timers_read_clock(struct core *core) {
    struct timers *timers = core->timers;
    int64_t running_ms = core->platform.monotonic_ms(core->platform.context) - timers->lost_ms;
    bool was_paused =
        timers->read_until_ms != CORE_NEVER && running_ms - timers->reached_ms > CORE_PAUSE_MS;
    if (!was_paused) {
        timers->reached_ms = running_ms < timers->held_at_ms ? running_ms : timers->held_at_ms;
    }
    timers->lost_ms += running_ms - timers->reached_ms;

    // The clock stops just short of a deadline until all that came before it has been read.
    int64_t limit_ms = MAX(timers->read_until_ms, MAX(next_deadline_ms(timers), 1) - 1);
    timers->now_ms =
        timers->reached_ms <= limit_ms ? timers->reached_ms : MAX(limit_ms, timers->now_ms);
}

void timers_begin_poll(struct core *core) {
    timers_read_clock(core);
    core->timers->poll_began_ms = core->timers->reached_ms;
}

void timers_end_poll(struct core *core) {
    core->timers->read_until_ms = core->timers->poll_began_ms;
}

void timers_hold(struct core *core, int64_t grace_ms) {
    core->timers->held_at_ms = core->timers->reached_ms + grace_ms;
}

void timers_release(struct core *core) {
    timers_read_clock(core);
    core->timers->held_at_ms = CORE_NEVER;
}

void timers_begin_tick(struct core *core) {
    core->timers->tick_order = core->timers->next_order;
}

bool timers_run_next(struct core *core, timers_queue queue) {
    struct timers *timers = core->timers;
    if (timers->queues[queue].count == 0) {
        return false;
    }
    heap_entry first = timers->queues[queue].entries[0];
    if (first.order >= timers->tick_order ||
        (queue == TIMERS_DEADLINES && first.rank > timers->now_ms)) {
        return false;
    }

    timers_cancel(core, first.subject);
    timers->firing = first.subject;
    timers->fired_us = core_work_us(core);
    first.subject->fire(core, first.subject);
    timers->firing = NULL;
    return true;
}

int64_t timers_wait_ms(const struct core *core) {
    const struct timers *timers = core->timers;
    int64_t due_ms = next_deadline_ms(timers);
    if (due_ms <= timers->reached_ms) {
        return 0;
    }
    return due_ms == CORE_NEVER || timers->reached_ms == timers->held_at_ms
               ? CORE_NEVER
               : due_ms - timers->reached_ms;
}

void timers_open(struct core *core) {
    core->timers = memory_new(1, sizeof *core->timers);
    core->timers->held_at_ms = CORE_NEVER;
    core->timers->read_until_ms = CORE_NEVER;
    timers_read_clock(core);
}

void timers_close(struct core *core) {
    for (size_t i = 0; i < TIMERS_QUEUE_COUNT; i++) {
        free(core->timers->queues[i].entries);
    }
    free(core->timers);
}
