// Texts in other languages: headings such as `name.zh` and `description.pt-BR`. The `text` of a
// `choose` serves as its row's name.
#include <stdlib.h>

#include "base/language.h"
#include "battle/compiler/compilation.h"

const schema_column *translations_find_column(const draft *row, const char *heading) {
    static const char *const names[] = {"name", "description", "text"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        size_t length = strlen(names[i]);
        if (strncmp(heading, names[i], length) == 0 && heading[length] == '.') {
            return schema_find_column(row->table, names[i]);
        }
    }
    return NULL;
}

// The row's texts in that language, made if it has none yet. They are kept in the order of the
// tags.
static row_texts *obtain(compilation *self, draft *row, const char *language) {
    row_texts **place = &row->row->translations;
    while (*place != NULL && strcmp((*place)->language, language) < 0) {
        place = &(*place)->next;
    }
    if (*place == NULL || !text_equal((*place)->language, language)) {
        row_texts made = {.language = arena_string(self->kept, language), .next = *place};
        *place = arena_copy(self->kept, &made, sizeof made);
    }
    return *place;
}

void translations_add(compilation *self, draft *row, const schema_column *column,
                      draft_cell *cell) {
    const table_cell *written = &cell->written;
    language_tag tag;
    failure why;
    if (!language_read(written->name + strlen(column->name) + 1, &tag, &why)) {
        draft_fail(self, row, table_origin_heading(written->origin), &why);
        return;
    }

    row_texts *texts = obtain(self, row, tag.text);
    const char **text =
        text_equal(column->name, "description") ? &texts->description : &texts->name;
    if (*text != NULL) {
        failure_set(&why, "this row's %s is given twice in %s; keep only one", column->name,
                    tag.text);
        draft_fail(self, row, written->origin, &why);
    } else if (draft_read_text(self, row, column, written, text)) {
        char *heading = memory_format("%s.%s", column->name, tag.text);
        table_cell canonical = {.key = arena_string(&self->scratch, heading), .text = *text};
        cell->translation = arena_copy(&self->scratch, &canonical, sizeof canonical);
        free(heading);
    }
}

const draft_cell *translations_find_cell(const draft *row, const char *text) {
    const draft_cell *cell = row->cells;
    while (cell->translation == NULL || cell->translation->text != text) {
        cell = cell->next;
    }
    return cell;
}

static int compare_texts(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void translations_list_languages(compilation *self) {
    buffer all = {0};
    for (pack_table which = 0; which < PACK_TABLES; which++) {
        for (size_t i = 0; i < self->tables[which].count; i++) {
            for (const row_texts *texts = self->tables[which].at[i]->row->translations;
                 texts != NULL; texts = texts->next) {
                buffer_append(&all, &texts->language, sizeof texts->language);
            }
        }
    }

    const char **tags = (const char **)all.data;
    size_t count = 0;
    if (tags != NULL) {
        qsort(tags, all.length / sizeof *tags, sizeof *tags, compare_texts);
        for (size_t i = 0; i < all.length / sizeof *tags; i++) {
            if (count == 0 || !text_equal(tags[i], tags[count - 1])) {
                tags[count++] = tags[i];
            }
        }
        self->pack->languages.at = arena_copy(self->kept, tags, count * sizeof *tags);
    }
    self->pack->languages.count = count;
    buffer_free(&all);
}
