// Sets of tags. A tag is a number: its place among the pack's. A set has one size in every game.
// In a game of few tags it has a bit for each. In a game of many it names the lists that it is the
// union of, each of which is some row's, so it costs nothing for the tags that it lacks.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/attributes.h"

enum {
    PACK_TAGS_MAX = 4096,
    PACK_FEW_TAGS = 256,
    PACK_TAG_LISTS_MAX = 60000, // Different ones of several tags, in a game of many.
    TAG_SET_PARTS = 16,
    PACK_NO_TAG = -1,
};

typedef union tag_set {
    uint64_t words[PACK_FEW_TAGS / 64];

    // They end at the first 0. Each tag alone has a number, from 1, and the book's lists follow.
    uint16_t parts[TAG_SET_PARTS];
} tag_set;

typedef struct tag_list {
    const int *at;
    size_t count;
} tag_list;

// A pack's tags. Snapshots hold the numbers of tags and lists, so both are sorted.
typedef struct tag_book {
    const char *const *at;
    size_t count;
    const tag_list *lists;
    size_t list_count;
} tag_book;

static inline bool tags_are_many(const tag_book *all) {
    return all->count > PACK_FEW_TAGS;
}

// What the functions below do in a game of many tags.
int tag_parts_next(const tag_book *book, const tag_set *tags, int from);
bool tag_parts_add(tag_set *tags, uint16_t part);
bool tag_parts_join(tag_set *tags, const tag_set *more);

// Whether the answer to "is it among `tags`?" is `answer` for some tag of `wanted`.
bool tag_parts_find(const tag_book *book, const tag_set *tags, const tag_set *wanted, bool answer);

// The set's first tag that is `from` or later, or PACK_NO_TAG.
static inline int tags_next(const tag_book *all, const tag_set *tags, int from) {
    if (tags_are_many(all)) {
        return tag_parts_next(all, tags, from);
    }
    for (; (size_t)from < all->count; from = (from / 64 + 1) * 64) {
        uint64_t left = tags->words[from / 64] >> (from % 64);
        if (left != 0) {
            return from + __builtin_ctzll(left);
        }
    }
    return PACK_NO_TAG;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `tag` is being declared.
#define FOR_EACH_TAG(tag, all, tags)                                                               \
    for (int tag = tags_next(all, tags, 0); (tag) != PACK_NO_TAG;                                  \
         (tag) = tags_next(all, tags, (tag) + 1))
// NOLINTEND(bugprone-macro-parentheses)

static inline bool tags_have(const tag_book *all, const tag_set *tags, int tag) {
    size_t bit = (size_t)tag;
    return tags_are_many(all) ? tag_parts_next(all, tags, tag) == tag
                              : (tags->words[bit / 64] >> bit % 64 & 1) != 0;
}

// These two return false if the set had no room for it all.
static inline bool tags_add(const tag_book *all, tag_set *tags, int tag) {
    if (tags_are_many(all)) {
        return tag_parts_add(tags, (uint16_t)(tag + 1));
    }
    tags->words[tag / 64] |= UINT64_C(1) << (tag % 64);
    return true;
}

static inline bool tags_join(const tag_book *all, tag_set *tags, const tag_set *more) {
    if (tags_are_many(all)) {
        return tag_parts_join(tags, more);
    }
    for (size_t i = 0; i < COUNT_OF(tags->words); i++) {
        tags->words[i] |= more->words[i];
    }
    return true;
}

static inline bool tags_have_all(const tag_book *all, const tag_set *tags, const tag_set *wanted) {
    if (tags_are_many(all)) {
        return !tag_parts_find(all, tags, wanted, false);
    }
    uint64_t missing = 0;
    for (size_t i = 0; i < COUNT_OF(tags->words); i++) {
        missing |= wanted->words[i] & ~tags->words[i];
    }
    return missing == 0;
}

static inline bool tags_have_any(const tag_book *all, const tag_set *tags, const tag_set *wanted) {
    if (tags_are_many(all)) {
        return tag_parts_find(all, tags, wanted, true);
    }
    uint64_t shared = 0;
    for (size_t i = 0; i < COUNT_OF(tags->words); i++) {
        shared |= wanted->words[i] & tags->words[i];
    }
    return shared != 0;
}
