// Sets of tags. A tag is a number: its place among the pack's.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/attributes.h"

enum {
    PACK_TAGS_MAX = 256,
    PACK_NO_TAG = -1,
};

typedef struct tag_set {
    uint64_t words[PACK_TAGS_MAX / 64];
} tag_set;

static inline bool tags_have(const tag_set *tags, int tag) {
    return (tags->words[tag / 64] >> (tag % 64) & 1) != 0;
}

static inline void tags_add(tag_set *tags, int tag) {
    tags->words[tag / 64] |= UINT64_C(1) << (tag % 64);
}

static inline void tags_join(tag_set *tags, const tag_set *more) {
    for (size_t i = 0; i < COUNT_OF(tags->words); i++) {
        tags->words[i] |= more->words[i];
    }
}

static inline bool tags_have_all(const tag_set *tags, const tag_set *wanted) {
    uint64_t missing = 0;
    for (size_t i = 0; i < COUNT_OF(tags->words); i++) {
        missing |= wanted->words[i] & ~tags->words[i];
    }
    return missing == 0;
}

static inline bool tags_have_any(const tag_set *tags, const tag_set *wanted) {
    uint64_t shared = 0;
    for (size_t i = 0; i < COUNT_OF(tags->words); i++) {
        shared |= wanted->words[i] & tags->words[i];
    }
    return shared != 0;
}
