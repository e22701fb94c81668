// One walk over a battle's members serves to save, load and hash it, so the three cannot disagree.
// Every member states its bounds, and a load that breaks one fails.
#pragma once

#include "base/codec.h"
#include "battle/state/engine.h"

enum {
    WALK_VERSION = 2,

    // Journals hold hashes, with which a later release checks the steps that it plays again. So the
    // hash stays that of this format, and covers no member that has been added since.
    WALK_HASHED_VERSION = 1,
};

typedef enum walk_mode {
    WALK_HASH,
    WALK_SAVE,
    WALK_LOAD,
} walk_mode;

typedef struct walker {
    walk_mode mode;
    int version;       // Of the format.
    battle *state;     // Only a load changes it.
    uint64_t lanes[2]; // Numbers go to each in turn, so that a processor can mix two at once.
    buffer *out;
    codec_reader *in;
} walker;

// Different numbers take the same lane to different ones.
static inline uint64_t walk_mix(uint64_t lane, uint64_t value) {
    lane = (lane + value) * UINT64_C(0x9e3779b97f4a7c15);
    return lane << 29 | lane >> 35;
}

// Fails a load unless this holds, and says whether the walk can go on.
static inline bool walk_require(walker *walk, bool holds) {
    if (walk->mode != WALK_LOAD) {
        return true;
    }
    if (!holds) {
        walk->in->failed = true;
    }
    return !walk->in->failed;
}

// Hashes, saves or loads one number, and returns it. What fails to load is `low`.
static inline int64_t walk_value(walker *walk, int64_t value, int64_t low, int64_t high) {
    if (walk->mode == WALK_HASH) {
        uint64_t mixed = walk_mix(walk->lanes[0], (uint64_t)value);
        walk->lanes[0] = walk->lanes[1];
        walk->lanes[1] = mixed;
    } else if (walk->mode == WALK_SAVE) {
        codec_put_signed(walk->out, value);
    } else {
        value = codec_get_signed(walk->in);
        return walk_require(walk, value >= low && value <= high) ? value : low;
    }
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
    WALK_SET(walk, member,                                                                         \
             walk_value(walk, (walk)->mode != WALK_LOAD ? (int64_t)(member) : 0, (int64_t)(low),   \
                        (int64_t)(high)))
#define WALK_FLAG(walk, member) WALK(walk, member, false, true)
#define WALK_FIXED(walk, member) WALK(walk, member, -FIXED_MAX, FIXED_MAX)
#define WALK_SERIAL(walk, member) WALK(walk, member, 0, SERIAL_MAX + SERIAL_MAX / 2)
#define WALK_THING(walk, member) WALK(walk, member, 0, UINT32_MAX)
#define WALK_BITS(walk, member) WALK(walk, member, INT64_MIN, INT64_MAX)

// A pointer to a row, which may be NULL.
#define WALK_ROW(walk, member, table) WALK_SET(walk, member, walk_row(walk, member, table))
const void *walk_row(walker *walk, const void *row, pack_table table);

void walk_numbers(walker *walk, fixed *values, size_t count);
void walk_point(walker *walk, point *spot);
void walk_tags(walker *walk, tag_set *tags);
void walk_cast(walker *walk, cast *progress);
void walk_parked(walker *walk, parked_stack *parked);
