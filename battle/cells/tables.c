#include "battle/tables.h"

#include <stdlib.h>

#include "base/text.h"

const table *tables_find(const table_set *set, const char *name) {
    for (size_t i = 0; i < set->count; i++) {
        if (text_equal(set->tables[i].name, name)) {
            return &set->tables[i];
        }
    }
    return NULL;
}

void tables_free(table_set *set) {
    for (size_t i = 0; i < set->count; i++) {
        free(set->tables[i].rows);
    }
    free(set->tables);
    arena_free(&set->pool);
    *set = (table_set){0};
}

const table_cell *table_cell_find(const table_cell *object, const char *name) {
    for (size_t i = 0; object->kind == TABLE_CELL_OBJECT && i < object->count; i++) {
        if (text_equal(object->items[i].name, name)) {
            return &object->items[i];
        }
    }
    return NULL;
}

typedef struct named_member {
    const char *name;
    size_t index;
} named_member;

static int compare_members(const void *left, const void *right) {
    const named_member *first = left;
    const named_member *second = right;
    int order = strcmp(first->name, second->name);
    return order != 0 ? order : (first->index > second->index) - (first->index < second->index);
}

bool table_check_names(const table_cell *members, size_t count, table_problems *problems) {
    named_member *sorted = memory_new(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++) {
        sorted[i] = (named_member){members[i].name, i};
    }
    qsort(sorted, count, sizeof *sorted, compare_members);

    bool distinct = true;
    for (size_t i = 1; i < count; i++) {
        if (text_equal(sorted[i - 1].name, sorted[i].name)) {
            const table_cell *repeat = &members[sorted[i].index];
            table_error(problems, repeat->origin, "\"%s\" is given twice", repeat->key);
            distinct = false;
        }
    }
    free(sorted);
    return distinct;
}
