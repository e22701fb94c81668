// docs/tables.md and the schema must tell of the same tables, columns, defaults and choices.
#include "base/file.h"
#include "base/text.h"
#include "battle/compiler/parser/parser.h"
#include "tests/battle/compiler/support.h"

enum {
    CELLS_MAX = 5,
    WORDS_MAX = 16,
};

// A row of a Markdown table.
typedef struct line {
    char *cells[CELLS_MAX];
    size_t count;
} line;

// The words in backticks, and which of them are bold.
typedef struct words {
    const char *at[WORDS_MAX];
    bool bold[WORDS_MAX];
    size_t count;
} words;

static buffer manual;
static arena pool;

static void set_up(void) {
    failure why;
    cr_assert(file_read(TURNSTONE_SOURCE_FOLDER "/docs/tables.md", 1 << 20, &manual, &why));
}

static void tear_down(void) {
    buffer_free(&manual);
    arena_free(&pool);
}

TestSuite(manual, .init = set_up, .fini = tear_down);

static const char *quoted(const char *before, const char *word, const char *after) {
    char *text = arena_new(&pool, strlen(before) + strlen(word) + strlen(after) + 1, 1);
    stpcpy(stpcpy(stpcpy(text, before), word), after);
    return text;
}

static const char *section_of(const char *table_name) {
    const char *start = strstr(buffer_text(&manual), quoted("\n### ", table_name, "\n"));
    cr_assert_not_null(start, "the manual has no section for %s", table_name);
    return arena_copy(&pool, start, (size_t)(strstr(start + 1, "\n##") - start));
}

// Moves on by a line, starting from a table's header. Returns false past its last row.
static bool next_line(const char **text, line *row) {
    *text = strchr(*text, '\n') + 1;
    if (strncmp(*text, "|---", strlen("|---")) == 0) {
        return next_line(text, row);
    }
    if (**text != '|') {
        return false;
    }

    char *rest = arena_copy(&pool, *text + 1, strcspn(*text, "\n") - 2);
    for (row->count = 0; rest != NULL && row->count < CELLS_MAX; row->count++) {
        row->cells[row->count] = strsep(&rest, "|");
    }
    return true;
}

static words words_of(const char *cell) {
    words found = {0};
    for (const char *mark = strchr(cell, '`'); mark != NULL; mark = strchr(mark + 1, '`')) {
        size_t length = strcspn(mark + 1, "`");
        found.bold[found.count] = mark[-1] == '*';
        found.at[found.count++] = arena_copy(&pool, mark + 1, length);
        mark += length + 1;
    }
    return found;
}

// Words such as "the game's" are no value, and the schema must then have none either.
static void check_default(const char *table_name, const schema_column *column, const char *cell,
                          size_t place) {
    char *rest = arena_string(&pool, cell);
    const char *entry = strsep(&rest, ",");
    for (size_t i = 0; i < place && rest != NULL; i++) {
        entry = strsep(&rest, ",");
    }
    entry += strspn(entry, " ");
    bool is_code = *entry == '`';
    const char *word = arena_copy(&pool, entry + is_code, strcspn(entry + is_code, "` "));

    buffer stated = {0};
    fixed number = 0;
    if (token_read_number(word, &number, &(bool){false}) != NULL &&
        strlen(entry) == strlen(word) + (is_code ? 3 : rest == NULL)) {
        buffer_append_decimal(&stated, number, FIXED_DECIMALS);
    } else if (text_has_word("true false", word) || (is_code && column->fallback != NULL)) {
        buffer_append_text(&stated, word);
    }
    cr_expect_str_eq(buffer_text(&stated), column->fallback != NULL ? column->fallback : "",
                     "the default of %s.%s: the manual says \"%s\"", table_name, column->name,
                     cell);
    buffer_free(&stated);
}

static void check_columns(pack_table which, bool *told) {
    const schema_table *schema = &schema_tables[which];
    const char *text = strstr(section_of(schema->name), "| Column |");
    line row = {0};
    while (next_line(&text, &row)) {
        words names = words_of(row.cells[0]);
        for (size_t i = 0; i < names.count; i++) {
            const schema_column *column = schema_find_column(which, names.at[i]);
            cr_assert_not_null(column, "%s has no column %s", schema->name, names.at[i]);
            told[column - schema->columns] = true;
            cr_expect_eq(names.bold[i], (column->flags & COLUMN_REQUIRED) != 0,
                         "whether %s.%s is required", schema->name, column->name);
            if (row.count == 4) {
                check_default(schema->name, column, row.cells[2], i);
            }
        }
    }
}

static void check_effect_kinds(bool *told) {
    const char *text = strstr(section_of("effects"), "| Kind |");
    size_t kind = 0;
    for (line row = {0}; next_line(&text, &row); kind++) {
        cr_assert_lt(kind, EFFECT_KINDS);
        cr_assert_str_eq(words_of(row.cells[0]).at[0], pack_effect_names[kind]);

        buffer lists[2] = {0};
        words names = words_of(row.cells[1]);
        for (size_t i = 0; i < names.count; i++) {
            const schema_column *column = schema_find_column(TABLE_EFFECTS, names.at[i]);
            cr_assert_not_null(column, "effects has no column %s", names.at[i]);
            told[column - schema_tables[TABLE_EFFECTS].columns] = true;
            buffer_format(&lists[names.bold[i]], "%s%s", lists[names.bold[i]].length > 0 ? " " : "",
                          names.at[i]);
        }

        const char *const wanted[] = {pack_effect_traits[kind].optional,
                                      pack_effect_traits[kind].required};
        for (size_t i = 0; i < COUNT_OF(lists); i++) {
            cr_expect_str_eq(buffer_text(&lists[i]), wanted[i], "the columns of %s",
                             pack_effect_names[kind]);
            buffer_free(&lists[i]);
        }
    }
    cr_expect_eq(kind, EFFECT_KINDS, "the manual lacks the effect %s", pack_effect_names[kind]);
}

Test(manual, it_has_the_columns_and_defaults_of_the_schema) {
    for (pack_table which = 0; which < PACK_TABLES; which++) {
        const schema_table *schema = &schema_tables[which];
        bool *told = arena_new(&pool, schema->column_count, sizeof *told);
        check_columns(which, told);
        if (which == TABLE_EFFECTS) {
            check_effect_kinds(told);
        }
        for (size_t i = 0; i < schema->column_count; i++) {
            cr_expect(told[i], "the manual lacks %s.%s", schema->name, schema->columns[i].name);
        }
    }
}

Test(manual, it_has_no_table_that_the_schema_lacks) {
    for (const char *next = buffer_text(&manual); (next = strstr(next, "\n### ")) != NULL;) {
        next += strlen("\n### ");
        const char *name = arena_copy(&pool, next, strcspn(next, "\n"));
        cr_expect(compiler_is_table(name), "%s is no table", name);
    }
}

Test(manual, it_names_every_choice) {
    for (const schema_table *schema = schema_tables; schema < schema_tables + PACK_TABLES;
         schema++) {
        for (size_t i = 0; i < schema->column_count; i++) {
            for (const char *const *choice = schema->columns[i].choices;
                 choice != NULL && *choice != NULL; choice++) {
                cr_expect_not_null(strstr(buffer_text(&manual), quoted("`", *choice, "`")),
                                   "the manual lacks %s of %s.%s", *choice, schema->name,
                                   schema->columns[i].name);
            }
        }
    }
}
