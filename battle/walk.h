// One walk over a battle's members serves to save, load and hash it, so the three cannot disagree.
// Every member states its bounds, and a load that breaks one fails.
#pragma once

#include "base/codec.h"
#include "battle/engine.h"

typedef enum walk_mode {
    WALK_HASH,
    WALK_SAVE,
    WALK_LOAD,
} walk_mode;

typedef struct walker {
    walk_mode mode;
    battle *state; // Only a load changes it.
    uint64_t hash;
    buffer *out;
    codec_reader in;
} walker;

// Saves or loads one number, and returns it. What fails to load is `low`.
int64_t walk_stored(walker *walk, int64_t value, int64_t low, int64_t high);

static inline uint64_t walk_mix(uint64_t hash, int64_t value) {
    hash = (hash ^ (uint64_t)value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

static inline int64_t walk_value(walker *walk, int64_t value, int64_t low, int64_t high) {
    if (walk->mode != WALK_HASH) {
        return walk_stored(walk, value, low, high);
    }
    walk->hash = walk_mix(walk->hash, value);
    return value;
}

#define WALK_SET(walk, member, value)                                                              \
    do {                                                                                           \
        __typeof__(member) walked = (__typeof__(member))(value);                                   \
        if ((walk)->mode == WALK_LOAD) {                                                           \
            (member) = walked;                                                                     \
        }                                                                                          \
    } while (0)

#define WALK(walk, member, low, high)                                                              \
    WALK_SET(walk, member, walk_value(walk, (int64_t)(member), (int64_t)(low), (int64_t)(high)))
#define WALK_FLAG(walk, member) WALK(walk, member, false, true)
#define WALK_FIXED(walk, member) WALK(walk, member, -FIXED_MAX, FIXED_MAX)
#define WALK_SERIAL(walk, member) WALK(walk, member, 0, SERIAL_MAX + SERIAL_MAX / 2)
#define WALK_THING(walk, member) WALK(walk, member, 0, UINT32_MAX)
#define WALK_BITS(walk, member) WALK(walk, member, INT64_MIN, INT64_MAX)

// A pointer to a row, which may be NULL.
#define WALK_ROW(walk, member, table) WALK_SET(walk, member, walk_row(walk, member, table))
const void *walk_row(walker *walk, const void *row, pack_table table);

// Fails a load unless this holds, and says whether the walk can go on.
static inline bool walk_require(walker *walk, bool holds) {
    walk->in.failed = walk->in.failed || (walk->mode == WALK_LOAD && !holds);
    return !walk->in.failed;
}

void walk_numbers(walker *walk, fixed *values, size_t count);
void walk_point(walker *walk, point *spot);
void walk_tags(walker *walk, tag_set *tags);
void walk_cast(walker *walk, cast *progress);
void walk_parked(walker *walk, parked_stack *parked);
