// The game's clock and its timers. The clock stands still while storage is stalled, so that no
// deadline runs out on a prompt that nobody has been sent yet.
#pragma once

#include "server/core/parts.h"

// Lives inside its owner, which finds itself with CONTAINER_OF and must cancel the timer before
// freeing it. Zero it and set `fire`.
typedef struct timer {
    void (*fire)(struct core *core, struct timer *fired);
    uint32_t place; // One more than its index in its queue; 0 when it is not set.
    bool background;
} timer;

extern const core_part timers_part;

// The time of the present input, in milliseconds from an arbitrary start.
int64_t timers_now(const struct core *core);

// Sets or moves the timer. Timers that are due together fire in the order of setting.
void timers_set(struct core *core, timer *subject, int64_t due_ms);

// Sets the timer for the next slice of long work: on a later turn of the loop, after timers that
// are due, and only while little is waiting for storage.
void timers_set_background(struct core *core, timer *subject);

void timers_cancel(struct core *core, timer *subject);
size_t timers_count(const struct core *core);

// The rest is for core.c.
void timers_read_clock(struct core *core);

// The clock will not pass the present by more than `grace_ms` until it is released.
void timers_hold(struct core *core, int64_t grace_ms);
void timers_release(struct core *core);
void timers_run(struct core *core, bool background);
int64_t timers_wait_ms(const struct core *core, bool background);
