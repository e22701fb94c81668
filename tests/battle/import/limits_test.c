#include <time.h>

#include "tests/battle/import/support.h"

static buffer repeated(const char *head, const char *piece, size_t count, const char *tail) {
    buffer text = {0};
    buffer_append_text(&text, head);
    for (size_t i = 0; i < count; i++) {
        buffer_append_text(&text, piece);
    }
    buffer_append_text(&text, tail);
    return text;
}

static void expect_limit(const char *name, buffer text, const char *words) {
    expect_refusal(load_text(name, buffer_text(&text)), words);
    buffer_free(&text);
}

Test(limits, each_is_named_when_it_is_passed) {
    expect_limit("skills.csv", repeated("id\n", "0123456789abcde\n", 1 << 20, ""),
                 "skills.csv: the file is larger than the limit of 16 MiB");
    expect_limit("skills.csv", repeated("id\n", "a\n", TABLE_ROWS_MAX + 1, ""),
                 "skills.csv:60002: \"skills\" has more rows than the limit of 60000");
    expect_limit("skills.csv", repeated("id", ",a", TABLE_COLUMNS_MAX, ""),
                 "more columns than the limit of 1024");
    expect_limit("skills.csv", repeated("id\n", "a", TABLE_CELL_BYTES_MAX + 1, ""),
                 "skills.csv:2: column A: the cell is longer than the limit of 32768 bytes");
    expect_limit("skills.json", repeated("[", "0,", TABLE_CELLS_MAX + 1, "0]"),
                 "more than the limit of 2000000 values");
    expect_limit("skills.json", repeated("", "[", 100, ""), "nested too deeply");
}

// The least processor time of three loads, which other work on the machine barely changes.
static double load_seconds(const char *name, buffer text) {
    double least = 0;
    for (int run = 0; run < 3; run++) {
        load_text("skills.csv", "id");
        clock_t start = clock();
        cr_assert(load_text(name, buffer_text(&text)).valid);
        double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
        least = run == 0 || seconds < least ? seconds : least;
    }
    buffer_free(&text);
    return least;
}

static void expect_linear(const char *name, const char *head, const char *row, const char *tail) {
    double few = load_seconds(name, repeated(head, row, 3000, tail));
    double many = load_seconds(name, repeated(head, row, 30000, tail));
    cr_expect_lt(many / few, 40, "ten times the rows of %s took %.0f times as long", name,
                 many / few);
}

Test(limits, time_does_not_grow_with_the_square_of_the_rows) {
    expect_linear("skills.csv", "id,power\n", "a,1.5\n", "");
    expect_linear("skills.json", "[", "{\"id\": \"a\", \"power\": 1.5},\n", "]");
}
