// What the targets for table files share: any bytes give either cells that keep the reader's
// promises, or a readable problem; and so does reading each cell as each type.
#pragma once

#include "base/json_read.h"
#include "base/text.h"
#include "battle/import.h"
#include "tests/fuzz/fuzz.h"

static inline void fuzz_table_cell(const table_cell *cell, arena *pool, table_problems *problems) {
    FUZZ_REQUIRE(text_is_utf8(slice_of(cell->text)));
    FUZZ_REQUIRE((cell->kind == TABLE_CELL_TEXT) == (cell->text[0] != '\0'));

    size_t failures = problems->failures;
    const char *formula = table_cell_formula(cell, pool, problems);
    FUZZ_REQUIRE(formula != NULL ? text_is_utf8(slice_of(formula)) : problems->failures > failures);

    failures = problems->failures;
    FUZZ_REQUIRE(table_cell_word(cell, pool) != NULL);
    FUZZ_REQUIRE(table_cell_list(cell, pool, problems) != NULL || problems->failures > failures);
    FUZZ_REQUIRE(table_cell_numbers(cell, pool, problems) != NULL || problems->failures > failures);

    failures = problems->failures;
    FUZZ_REQUIRE(table_cell_map(cell, pool, problems) != NULL || problems->failures > failures);

    for (size_t i = 0; i < cell->count; i++) {
        FUZZ_REQUIRE((cell->kind == TABLE_CELL_OBJECT) == (cell->items[i].name != NULL));
        fuzz_table_cell(&cell->items[i], pool, problems);
    }
}

static inline void fuzz_table_file(const char *name, const void *data, size_t size) {
    table_set set = {0};
    table_problems problems = {0};
    file_entry file = {name, arena_copy(&set.pool, data, size), size};
    bool read = tables_load(&set, (file_set){&file, 1}, (table_options){0}, &problems);
    FUZZ_REQUIRE(read ? set.count > 0 : problems.count > 0);

    for (size_t i = 0; i < set.count; i++) {
        for (size_t row = 0; row < set.tables[i].count; row++) {
            fuzz_table_cell(&set.tables[i].rows[row], &set.pool, &problems);
        }
    }

    buffer report = {0};
    failure why = {0};
    table_problems_write_json(&problems, &report, NULL);
    cJSON *parsed = json_parse(buffer_slice(&report), JSON_DEPTH_MAX, &why);
    FUZZ_REQUIRE(parsed != NULL);

    cJSON_Delete(parsed);
    buffer_free(&report);
    table_problems_free(&problems);
    tables_free(&set);
}
