#include "tests/battle/import/support.h"

#include "base/text.h"

static table_set set;
static buffer rows_text;
static buffer problems_text;

static bool is_table(const char *name) {
    return text_equal(name, "skills") || text_equal(name, "statuses") || text_equal(name, "game");
}

static void show(const table_cell *cell, table_problems *problems) {
    if (cell->name != NULL) {
        buffer_format(&rows_text, "%s=", cell->name);
    }
    if (cell->name != NULL && text_equal(cell->name, "power")) {
        const char *formula = table_cell_formula(cell, &set.pool, problems);
        buffer_append_text(&rows_text, formula != NULL ? formula : "?");
        return;
    }
    if (cell->kind == TABLE_CELL_TEXT) {
        buffer_append_text(&rows_text, cell->text);
        return;
    }

    buffer_append_text(&rows_text, cell->kind == TABLE_CELL_LIST ? "[" : "{");
    for (size_t i = 0; i < cell->count; i++) {
        buffer_append_text(&rows_text, i > 0 ? " " : "");
        show(&cell->items[i], problems);
    }
    buffer_append_text(&rows_text, cell->kind == TABLE_CELL_LIST ? "]" : "}");
}

loaded load_files(file_set files, const char *encoding) {
    tables_free(&set);
    rows_text.length = 0;
    problems_text.length = 0;

    table_problems problems = {0};
    bool read = tables_load(&set, files, (table_options){encoding, is_table}, &problems);
    cr_assert_eq(read, problems.errors == 0);

    for (size_t i = 0; i < set.count; i++) {
        buffer_format(&rows_text, "%s%s:", i > 0 ? " " : "", set.tables[i].name);
        for (size_t row = 0; row < set.tables[i].count; row++) {
            buffer_append_byte(&rows_text, ' ');
            show(&set.tables[i].rows[row], &problems);
        }
    }

    table_problems_write_text(&problems, &problems_text);
    bool valid = problems.errors == 0;
    table_problems_free(&problems);
    return (loaded){valid, &set, buffer_text(&rows_text), buffer_text(&problems_text)};
}

loaded load_bytes(const char *name, slice bytes) {
    file_entry file = {name, bytes.data, bytes.length};
    return load_files((file_set){&file, 1}, NULL);
}

loaded load_text(const char *name, const char *text) {
    return load_bytes(name, slice_of(text));
}

void expect_rows(loaded result, const char *rows) {
    cr_expect_str_empty(result.problems, "for %s: %s", rows, result.problems);
    cr_expect_str_eq(result.rows, rows, "expected %s\n     got %s", rows, result.rows);
}

void expect_refusal(loaded result, const char *words) {
    cr_expect_not(result.valid, "expected %s\n     got %.200s", words, result.rows);
    cr_expect_not_null(strstr(result.problems, words), "expected %s\n     got %s", words,
                       result.problems);
}

void expect_warning(loaded result, const char *rows, const char *words) {
    cr_expect(result.valid, "%s", result.problems);
    cr_expect_str_eq(result.rows, rows, "expected %s\n     got %s", rows, result.rows);
    cr_expect_not_null(strstr(result.problems, words), "expected %s\n     got %s", words,
                       result.problems);
}
