// Waking from idle and syncing the disk each cost more than a request does. So a server with many
// connections works in beats: it reads all that has come, commits once, answers, and rests until
// the next beat. One that has more than a beat's work to do never rests.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Start from zero, but for `longest_us`.
typedef struct pace {
    int64_t longest_us; // Of a beat while anyone is active. 0 never rests.
    int64_t beat_ends_us;
    int64_t last_active_us;
    bool has_committed; // In this beat.
} pace;

// What the loop has to do as it is about to wait.
typedef struct pace_load {
    size_t connections;
    bool pressing;    // Work is due, or a batch is out and its end must be heard at once.
    bool batch_waits; // It goes now, unless the loop rests.
    bool was_asked;   // For something other than a sign of life, since the last time.
} pace_load;

// Returns how long to rest before looking at the sockets again, or 0.
int64_t pace_rest_us(pace *self, int64_t now_us, pace_load load);
