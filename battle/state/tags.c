// Sets of tags in a game that has many.
#include "battle/tags.h"

static int next_in_part(const tag_book *book, size_t part, int from) {
    if (part <= book->count) {
        return (int)part > from ? (int)part - 1 : PACK_NO_TAG;
    }

    tag_list list = book->lists[part - book->count - 1];
    size_t low = 0;
    for (size_t high = list.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (list.at[middle] < from) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < list.count ? list.at[low] : PACK_NO_TAG;
}

int tag_parts_next(const tag_book *book, const tag_set *tags, int from) {
    int first = PACK_NO_TAG;
    for (size_t i = 0; i < TAG_SET_PARTS && tags->parts[i] != 0; i++) {
        int tag = next_in_part(book, tags->parts[i], from);
        if (tag != PACK_NO_TAG && (first == PACK_NO_TAG || tag < first)) {
            first = tag;
        }
    }
    return first;
}

bool tag_parts_add(tag_set *tags, uint16_t part) {
    for (size_t i = 0; i < TAG_SET_PARTS; i++) {
        if (tags->parts[i] == 0 || tags->parts[i] == part) {
            tags->parts[i] = part;
            return true;
        }
    }
    return false;
}

bool tag_parts_join(tag_set *tags, const tag_set *more) {
    bool fits = true;
    for (size_t i = 0; fits && i < TAG_SET_PARTS && more->parts[i] != 0; i++) {
        fits = tag_parts_add(tags, more->parts[i]);
    }
    return fits;
}

bool tag_parts_find(const tag_book *book, const tag_set *tags, const tag_set *wanted, bool answer) {
    FOR_EACH_TAG (tag, book, wanted) {
        if (tags_have(book, tags, tag) == answer) {
            return true;
        }
    }
    return false;
}
