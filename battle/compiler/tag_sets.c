// Turns the tags that rows list into the sets of battle/tags.h.
#include <stdlib.h>

#include "battle/compiler/compilation.h"

// A set that waits for its list to be given a number.
typedef struct listed_tags {
    tag_list list;
    tag_set *set;
    draft *row;
    struct listed_tags *next;
} listed_tags;

static int compare_tags(const void *left, const void *right) {
    return *(const int *)left - *(const int *)right;
}

size_t tag_sets_sort(int *tags, size_t count) {
    if (count > 1) {
        qsort(tags, count, sizeof *tags, compare_tags);
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || tags[kept - 1] != tags[i]) {
            tags[kept++] = tags[i];
        }
    }
    return kept;
}

void tag_sets_fill(compilation *self, draft *row, tag_set *set, tag_list sorted) {
    *set = (tag_set){0};
    if (sorted.count > 1 && tags_are_many(&self->pack->tags)) {
        listed_tags *waiting = arena_new(&self->scratch, 1, sizeof *waiting);
        *waiting = (listed_tags){sorted, set, row, self->listed_tags};
        self->listed_tags = waiting;
        return;
    }
    for (size_t i = 0; i < sorted.count; i++) {
        tags_add(&self->pack->tags, set, sorted.at[i]);
    }
}

static int compare_lists(const void *left, const void *right) {
    tag_list first = ((const listed_tags *)left)->list;
    tag_list second = ((const listed_tags *)right)->list;
    for (size_t i = 0; i < first.count && i < second.count; i++) {
        if (first.at[i] != second.at[i]) {
            return first.at[i] - second.at[i];
        }
    }
    return (int)first.count - (int)second.count;
}

void tag_sets_number(compilation *self) {
    size_t count = 0;
    for (const listed_tags *each = self->listed_tags; each != NULL; each = each->next) {
        count++;
    }
    listed_tags *all = arena_new(&self->scratch, count + 1, sizeof *all);
    listed_tags *next = all;
    for (const listed_tags *each = self->listed_tags; each != NULL; each = each->next) {
        *next++ = *each;
    }
    qsort(all, count, sizeof *all, compare_lists);

    tag_book *book = &self->pack->tags;
    tag_list *lists = arena_new(self->kept, count + 1, sizeof *lists);
    book->lists = lists;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || compare_lists(&all[i - 1], &all[i]) != 0) {
            if (book->list_count == PACK_TAG_LISTS_MAX) {
                draft_refuse(self, all[i].row, NULL,
                             "a game has at most %d different lists of tags", PACK_TAG_LISTS_MAX);
                return;
            }
            int *tags = arena_new(self->kept, all[i].list.count, sizeof *tags);
            memcpy(tags, all[i].list.at, all[i].list.count * sizeof *tags);
            lists[book->list_count++] = (tag_list){tags, all[i].list.count};
        }
        all[i].set->parts[0] = (uint16_t)(book->count + book->list_count);
    }
}
