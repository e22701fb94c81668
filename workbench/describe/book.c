#include "workbench/describe/book.h"

#include <stdlib.h>

#include "base/text.h"
#include "battle/compiler.h"
#include "workbench/describe/describe.h"

const book_link book_links[] = {
    {"units", "skills", "skills", NULL},
    {"units", "deck", "skills", "in the deck"},
    {"units", "passives", "statuses", "passive"},
    {"skills", "on_windup", "effects", "as it starts"},
    {"skills", "effects", "effects", NULL},
    {"skills", "steps", "skills", NULL},
    {"skills", "on_recovery", "effects", "afterwards"},
    {"skills", "on_interrupt", "effects", "if interrupted"},
    {"effects", "effects", "effects", NULL},
    {"effects", "else", "effects", "otherwise"},
    {"effects", "status", "statuses", NULL},
    {"effects", "skill", "skills", NULL},
    {"effects", "skills", "skills", NULL},
    {"effects", "projectile", "projectiles", NULL},
    {"effects", "field", "fields", NULL},
    {"statuses", "modifiers", "modifiers", NULL},
    {"statuses", "triggers", "triggers", NULL},
    {"statuses", "on_start", "effects", "as it starts"},
    {"statuses", "on_tick", "effects", "at each tick"},
    {"statuses", "on_expire", "effects", "when it runs out"},
    {"statuses", "on_end", "effects", "when it ends"},
    {"triggers", "effects", "effects", NULL},
    {"projectiles", "effects", "effects", "on impact"},
    {"projectiles", "on_end", "effects", "where it stops"},
    {"fields", "on_start", "effects", "as it starts"},
    {"fields", "on_tick", "effects", "at each tick"},
    {"fields", "on_end", "effects", "when it ends"},
    {0},
};

static int compare_rows(const void *left, const void *right) {
    const book_row *first = left;
    const book_row *second = right;
    int order = strcmp(first->table, second->table);
    return order != 0 ? order : strcmp(first->id, second->id);
}

static bool has_only_grids(const cJSON *stages) {
    bool has_grid = false;
    JSON_EACH (stage, stages) {
        if (json_member(stage, "grid") != NULL) {
            has_grid = true;
        } else if (!text_equal(json_string_or(stage, "id", ""), DESCRIBE_STAGE)) {
            return false;
        }
    }
    return has_grid;
}

void book_open(book *self, const battle_pack *pack) {
    failure why;
    *self = (book){.source = json_parse(compiler_pack_source(pack), JSON_DEPTH_MAX, &why)};

    size_t total = 0;
    JSON_EACH (rows, self->source) {
        total += (size_t)cJSON_GetArraySize(rows);
    }

    self->rows = memory_new(total, sizeof *self->rows);
    JSON_EACH (rows, self->source) {
        for (const cJSON *cells = rows->child; cells != NULL; cells = cells->next) {
            self->rows[self->count++] = (book_row){
                .table = rows->string, .id = json_string_or(cells, "id", ""), .cells = cells};
        }
    }
    qsort(self->rows, self->count, sizeof *self->rows, compare_rows);
    self->counts_steps = has_only_grids(json_member(self->source, "stages"));
}

void book_close(book *self) {
    cJSON_Delete(self->source);
    free(self->rows);
}

book_row *book_find(const book *self, const char *table_name, const char *id) {
    book_row wanted = {.table = table_name, .id = id};
    return bsearch(&wanted, self->rows, self->count, sizeof wanted, compare_rows);
}

const char *book_text(const book_row *row, const char *column) {
    return row != NULL ? json_string_or(row->cells, column, NULL) : NULL;
}

bool book_is_percent(const book_row *row) {
    return book_text(row, "percent") != NULL;
}

const char *book_name(const book *self, const char *table_name, const char *id) {
    const char *name = book_text(book_find(self, table_name, id), "name");
    return name != NULL ? name : id;
}

const cJSON *book_first_id(const book_row *row, const char *column) {
    const cJSON *cell = json_member(row->cells, column);
    return cJSON_IsArray(cell) ? cell->child : cell;
}

const cJSON *book_next_id(const cJSON *id) {
    return id->string == NULL ? id->next : NULL;
}

const cJSON *book_follow(const book_row *row, const book_link *link) {
    // What a status does is no part of taking it away.
    const char *kind = book_text(row, "kind");
    if (!text_equal(link->table, row->table) || (kind != NULL && text_equal(kind, "remove"))) {
        return NULL;
    }
    return book_first_id(row, link->column);
}

bool book_reaches(book *self, book_row *from,
                  bool (*is_wanted)(const book_row *row, const void *user), const void *user) {
    book_row **waiting = memory_resize(NULL, self->count, sizeof(book_row *));
    size_t count = 0;
    bool found = false;
    waiting[count++] = from;
    from->visit = ++self->visits;

    while (count > 0 && !found) {
        const book_row *row = waiting[--count];
        found = is_wanted(row, user);
        for (const book_link *link = book_links; link->table != NULL; link++) {
            for (const cJSON *id = book_follow(row, link); id != NULL; id = book_next_id(id)) {
                book_row *next = book_find(self, link->target, id->valuestring);
                if (next != NULL && next->visit != self->visits) {
                    next->visit = self->visits;
                    waiting[count++] = next;
                }
            }
        }
    }
    free(waiting);
    return found;
}
