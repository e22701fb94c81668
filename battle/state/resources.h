// Where a holder's resources lie among its numbers. In a scope with few, each is at its slot. In a
// scope with many, the holder has those that the battle can reach; then a 0 that stands for all the
// others; and then marks, which say which of them are its own and so are shown.
#pragma once

#include "battle/state/state.h"

enum {
    RESOURCE_MARKS = 32, // In one number.
};

static inline size_t resource_place(const battle *state, const resource_row *row) {
    return row->is_sparse ? state->resources[row->scope].places[row->slot] : (size_t)row->slot;
}

static inline size_t resources_sparse_width(size_t count) {
    return count + 1 + (count + RESOURCE_MARKS - 1) / RESOURCE_MARKS;
}

static inline bool resource_is_own(const resource_list *kept, const fixed *values, size_t place) {
    return kept->places == NULL ||
           ((uint64_t)values[kept->count + 1 + place / RESOURCE_MARKS] >> (place % RESOURCE_MARKS) &
            1) != 0;
}

static inline void resource_make_own(const resource_list *kept, fixed *values, size_t place) {
    if (kept->places != NULL) {
        values[kept->count + 1 + place / RESOURCE_MARKS] |= INT64_C(1) << (place % RESOURCE_MARKS);
    }
}
