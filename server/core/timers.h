// The game's clock and its timers. The clock stands still while storage is stalled, so that no
// deadline runs out on a prompt that nobody has been sent yet; and while the process is paused, or
// has yet to read its sockets, so that none runs out on a command that came in time.
#pragma once

#include "server/core/parts.h"

// shares.h decides how much of each runs, and when.
typedef enum timers_queue {
    TIMERS_DEADLINES,
    TIMERS_LINE, // Clients whose requests wait for the next slice.
    TIMERS_BACKGROUND,
    TIMERS_QUEUE_COUNT,
} timers_queue;

// Lives inside its owner, which finds itself with CONTAINER_OF and must cancel the timer before
// freeing it. Zero it and set `fire`.
typedef struct timer {
    void (*fire)(struct core *core, struct timer *fired);
    uint32_t place; // One more than its index in its queue; 0 when it is not set.
    timers_queue queue;
} timer;

// The time of the present input, in milliseconds from an arbitrary start.
int64_t timers_now(const struct core *core);

// Sets or moves the timer. Timers that are due together fire in the order of setting.
void timers_set(struct core *core, timer *subject, int64_t due_ms);

// Sets the timer for the next piece of long work, which runs on a later turn of the loop as turns
// leave room for it. One that sets itself again goes behind cheaper work.
void timers_set_background(struct core *core, timer *subject);

void timers_cancel(struct core *core, timer *subject);
size_t timers_count(const struct core *core);

static inline bool timers_is_set(const timer *subject) {
    return subject->place != 0;
}

// These are for shares.c. In the line, the lowest rank fires first.
void timers_set_in_line(struct core *core, timer *subject, int64_t rank);
bool timers_has_any(const struct core *core, timers_queue queue);
int64_t timers_wait_ms(const struct core *core); // For the next deadline.
void timers_begin_tick(struct core *core);

// Returns false if none is due. A timer that was set during this tick waits for the next, so none
// can keep the loop from its sockets.
bool timers_run_next(struct core *core, timers_queue queue);

// The rest is for core.c.
void timers_read_clock(struct core *core);
void timers_begin_poll(struct core *core);
void timers_end_poll(struct core *core);

// The clock will not pass the present by more than `grace_ms` until it is released.
void timers_hold(struct core *core, int64_t grace_ms);
void timers_release(struct core *core);

void timers_open(struct core *core);
void timers_close(struct core *core);
