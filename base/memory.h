// Allocation that does not fail. Every queue has a limit, so running out of memory is a fault of
// the machine: the process aborts and recovers from the database. Release with free().
#pragma once

#include <stddef.h>

#include "base/attributes.h"

// Returns what a library has allocated, unless that is NULL.
__attribute__((returns_nonnull)) void *memory_require(void *block);

// Returns zeroed memory for `count` items.
__attribute__((returns_nonnull)) void *memory_new(size_t count, size_t size);

// Resizes `block`, which may be NULL, to `count` items. What is added is not zeroed.
__attribute__((returns_nonnull)) void *memory_resize(void *block, size_t count, size_t size);

// Returns a copy of `length` bytes, with a NUL after them.
__attribute__((returns_nonnull)) void *memory_copy(const void *bytes, size_t length);

__attribute__((returns_nonnull)) char *memory_string(const char *text);
__attribute__((returns_nonnull)) PRINTF_LIKE(1) char *memory_format(const char *format, ...);

// Many small allocations that are released together. A zeroed arena is empty.
typedef struct arena {
    struct arena_block *newest;
} arena;

// Returns zeroed memory that lives until arena_free.
__attribute__((returns_nonnull)) void *arena_new(arena *pool, size_t count, size_t size);
__attribute__((returns_nonnull)) void *arena_copy(arena *pool, const void *bytes, size_t length);
__attribute__((returns_nonnull)) char *arena_string(arena *pool, const char *text);

// Makes room in one block, for a caller that knows about how much is to come.
void arena_reserve(arena *pool, size_t bytes);

// Releases everything, but keeps a block of ordinary size for what comes next.
void arena_clear(arena *pool);
void arena_free(arena *pool);
