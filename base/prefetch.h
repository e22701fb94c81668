// A server goes round thousands of players and battles, so each has left the caches by its next
// turn. Asking early for all of one saves waiting for memory piece by piece.
#pragma once

#include <stddef.h>

enum {
    CACHE_LINE_BYTES = 64,
};

// Only a hint, which reads nothing. `start` may be NULL.
static inline void prefetch(const void *start, size_t length) {
    for (size_t at = 0; start != NULL && at < length; at += CACHE_LINE_BYTES) {
        __builtin_prefetch((const char *)start + at);
    }
}
