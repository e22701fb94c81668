#include <criterion/criterion.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "battle/import.h"
#include "workbench/starter/sheets.h"

Test(sheets, a_workbook_reads_back_as_it_was_written_and_replaces_no_file) {
    table_cell cells[] = {
        {.name = "id", .text = "a"},           {.name = "name", .text = "=1+1"},
        {.name = "cue", .text = "<b>&\"火\""}, {.name = "description", .text = "two\nlines"},
        {.name = "wait", .text = "-0.1"},      {.name = "range", .text = "1.2.3"},
    };
    table_cell row = {.kind = TABLE_CELL_OBJECT, .items = cells, .count = COUNT_OF(cells)};
    table_set written = {.tables = &(table){.name = "skills", .rows = &row, .count = 1},
                         .count = 1};

    char folder[] = "/tmp/turnstone-sheets-XXXXXX";
    char *path = memory_format("%s/tables.xlsx", mkdtemp(folder));
    buffer bytes = {0};
    failure why;
    cr_assert(sheets_save_workbook(path, &written, &why), "%s", why.message);
    cr_expect_not(sheets_save_workbook(path, &written, &why));
    cr_assert(file_read(path, TABLE_FILE_BYTES_MAX, &bytes, &why));
    cr_expect(unlink(path) == 0 && rmdir(folder) == 0);

    table_set found = {0};
    table_problems problems = {0};
    file_entry file = {.name = "tables.xlsx", .data = bytes.data, .length = bytes.length};
    cr_assert(tables_load(&found, (file_set){&file, 1}, (table_options){0}, &problems));
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        const table_cell *cell =
            table_cell_find(tables_find(&found, "skills")->rows, cells[i].name);
        cr_expect_str_eq(cell->text, cells[i].text);
    }

    table_problems_free(&problems);
    tables_free(&found);
    buffer_free(&bytes);
    free(path);
}
