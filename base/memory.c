#include "base/memory.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    ARENA_FIRST_BLOCK_BYTES = 256,
    ARENA_LARGEST_BLOCK_BYTES = 64 * 1024,
};

struct arena_block {
    struct arena_block *older;
    size_t used;
    size_t capacity;
    alignas(max_align_t) char bytes[];
};

static _Noreturn void out_of_memory(void) {
    (void)fputs("turnstone: out of memory\n", stderr);
    abort();
}

void *memory_require(void *block) {
    if (block == NULL) {
        out_of_memory();
    }
    return block;
}

// Never 0, for which allocators may return NULL.
static size_t total_bytes(size_t count, size_t size) {
    size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total)) {
        out_of_memory();
    }
    return total > 0 ? total : 1;
}

void *memory_new(size_t count, size_t size) {
    return memory_require(calloc(1, total_bytes(count, size)));
}

void *memory_resize(void *block, size_t count, size_t size) {
    return memory_require(realloc(block, total_bytes(count, size)));
}

void *memory_copy(const void *bytes, size_t length) {
    char *copy = memory_resize(NULL, length + 1, 1);
    if (length > 0) {
        memcpy(copy, bytes, length);
    }
    copy[length] = '\0';
    return copy;
}

char *memory_string(const char *text) {
    return memory_copy(text, strlen(text));
}

char *memory_format(const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);

    return memory_require(length < 0 ? NULL : text);
}

static void arena_grow(arena *pool, size_t needed) {
    size_t capacity = pool->newest != NULL ? pool->newest->capacity * 2 : ARENA_FIRST_BLOCK_BYTES;
    capacity = MAX(needed, MIN(capacity, ARENA_LARGEST_BLOCK_BYTES));

    struct arena_block *block = memory_resize(NULL, 1, sizeof *block + capacity);
    *block = (struct arena_block){.older = pool->newest, .capacity = capacity};
    pool->newest = block;
}

void arena_reserve(arena *pool, size_t bytes) {
    if (pool->newest == NULL || pool->newest->capacity - pool->newest->used < bytes) {
        arena_grow(pool, bytes);
    }
}

// Returns bytes that are yet to be set.
static void *arena_take(arena *pool, size_t bytes) {
    size_t alignment = alignof(max_align_t);
    size_t needed = total_bytes((bytes - 1) / alignment + 1, alignment);
    arena_reserve(pool, needed);

    void *start = pool->newest->bytes + pool->newest->used;
    pool->newest->used += needed;
    return start;
}

void *arena_new(arena *pool, size_t count, size_t size) {
    size_t bytes = total_bytes(count, size);
    return memset(arena_take(pool, bytes), 0, bytes);
}

void *arena_copy(arena *pool, const void *bytes, size_t length) {
    char *copy = arena_take(pool, length + 1);
    if (length > 0) {
        memcpy(copy, bytes, length);
    }
    copy[length] = '\0';
    return copy;
}

char *arena_string(arena *pool, const char *text) {
    return arena_copy(pool, text, strlen(text));
}

void arena_clear(arena *pool) {
    struct arena_block *kept = pool->newest;
    if (kept == NULL || kept->capacity > ARENA_LARGEST_BLOCK_BYTES) {
        arena_free(pool);
        return;
    }

    // The newest is the largest, so a pool that is used again and again soon needs no other.
    arena_free(&(arena){kept->older});
    kept->older = NULL;
    kept->used = 0;
}

void arena_free(arena *pool) {
    while (pool->newest != NULL) {
        struct arena_block *older = pool->newest->older;
        free(pool->newest);
        pool->newest = older;
    }
}
