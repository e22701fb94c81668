#include "server/core/timers.h"

#include <stdlib.h>

#include "base/memory.h"

enum {
    DUE_PER_TICK_MAX = 128,
    BACKGROUND_PER_TICK_MAX = 16,
};

typedef struct heap_entry {
    int64_t due_ms;
    uint64_t order;
    timer *subject;
} heap_entry;

typedef struct heap {
    heap_entry *entries;
    size_t count;
    size_t capacity;
} heap;

struct timers {
    heap timed;
    heap background;
    uint64_t next_order;
    int64_t now_ms;
    int64_t lost_ms; // How long the clock has stood still in all.
    int64_t held_at_ms;
};

static bool is_earlier(const heap_entry *left, const heap_entry *right) {
    return left->due_ms != right->due_ms ? left->due_ms < right->due_ms
                                         : left->order < right->order;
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

static heap *queue_of(struct timers *timers, const timer *subject) {
    return subject->background ? &timers->background : &timers->timed;
}

void timers_cancel(struct core *core, timer *subject) {
    if (subject->place == 0) {
        return;
    }

    heap *queue = queue_of(core->timers, subject);
    size_t index = subject->place - 1;
    subject->place = 0;
    if (index < --queue->count) {
        settle(queue, index, queue->entries[queue->count]);
    }
}

static void enqueue(struct core *core, timer *subject, bool background, int64_t due_ms) {
    timers_cancel(core, subject);
    subject->background = background;

    heap *queue = queue_of(core->timers, subject);
    if (queue->count == queue->capacity) {
        queue->capacity = queue->capacity * 2 + 16;
        queue->entries = memory_resize(queue->entries, queue->capacity, sizeof *queue->entries);
    }
    queue->count++;
    settle(queue, queue->count - 1, (heap_entry){due_ms, core->timers->next_order++, subject});
}

void timers_set(struct core *core, timer *subject, int64_t due_ms) {
    const struct timers *timers = core->timers;
    bool unchanged = subject->place != 0 && !subject->background &&
                     timers->timed.entries[subject->place - 1].due_ms == due_ms;
    if (!unchanged) {
        enqueue(core, subject, false, due_ms);
    }
}

void timers_set_background(struct core *core, timer *subject) {
    enqueue(core, subject, true, INT64_MIN);
}

size_t timers_count(const struct core *core) {
    return core->timers->timed.count + core->timers->background.count;
}

int64_t timers_now(const struct core *core) {
    return core->timers->now_ms;
}

void timers_read_clock(struct core *core) {
    struct timers *timers = core->timers;
    timers->now_ms = core->host.monotonic_ms(core->host.context) - timers->lost_ms;
    if (timers->now_ms > timers->held_at_ms) {
        timers->lost_ms += timers->now_ms - timers->held_at_ms;
        timers->now_ms = timers->held_at_ms;
    }
}

void timers_hold(struct core *core, int64_t grace_ms) {
    core->timers->held_at_ms = core->timers->now_ms + grace_ms;
}

void timers_release(struct core *core) {
    timers_read_clock(core);
    core->timers->held_at_ms = CORE_NEVER;
}

// A timer that is set meanwhile waits for the next tick, so none can keep the loop from its
// sockets.
static void run_queue(struct core *core, heap *queue, uint64_t set_before, int budget) {
    for (; budget > 0 && queue->count > 0; budget--) {
        heap_entry first = queue->entries[0];
        if (first.due_ms > core->timers->now_ms || first.order >= set_before) {
            return;
        }
        timers_cancel(core, first.subject);
        first.subject->fire(core, first.subject);
    }
}

void timers_run(struct core *core, bool background) {
    struct timers *timers = core->timers;
    uint64_t set_before = timers->next_order;

    run_queue(core, &timers->timed, set_before, DUE_PER_TICK_MAX);
    run_queue(core, &timers->background, set_before, background ? BACKGROUND_PER_TICK_MAX : 0);
}

int64_t timers_wait_ms(const struct core *core, bool background) {
    const struct timers *timers = core->timers;
    if (background && timers->background.count > 0) {
        return 0;
    }
    if (timers->timed.count == 0) {
        return CORE_NEVER;
    }

    int64_t due_ms = timers->timed.entries[0].due_ms;
    if (due_ms <= timers->now_ms) {
        return 0;
    }
    return due_ms == CORE_NEVER || timers->now_ms == timers->held_at_ms ? CORE_NEVER
                                                                        : due_ms - timers->now_ms;
}

static void open_timers(struct core *core) {
    core->timers = memory_new(1, sizeof *core->timers);
    core->timers->held_at_ms = CORE_NEVER;
    timers_read_clock(core);
}

static void close_timers(struct core *core) {
    free(core->timers->timed.entries);
    free(core->timers->background.entries);
    free(core->timers);
}

const core_part timers_part = {.open = open_timers, .close = close_timers};
