// The words and the schema must tell of the same tables, columns, defaults and choices.
#include <criterion/criterion.h>

#include "base/text.h"
#include "battle/compiler/schema/schema.h"
#include "workbench/describe/words.h"

static bool offers(const schema_column *column, const char *name) {
    const char *const *choice = column != NULL ? column->choices : NULL;
    while (choice != NULL && *choice != NULL && !text_equal(*choice, name)) {
        choice++;
    }
    return choice != NULL && *choice != NULL;
}

static void expect_sentences(pack_table which) {
    const char *name = schema_tables[which].name;
    for (const char *const *kind = schema_find_column(which, "kind")->choices; *kind; kind++) {
        const words_pattern *found = words_patterns;
        while (found->table != NULL &&
               !(text_equal(found->table, name) && text_equal(found->kind, *kind))) {
            found++;
        }
        cr_expect_not_null(found->table, "words.c has no sentence for %s of kind %s", name, *kind);
    }
}

Test(words, every_kind_of_effect_and_modifier_has_a_sentence) {
    expect_sentences(TABLE_EFFECTS);
    expect_sentences(TABLE_MODIFIERS);
}

Test(words, sentences_name_only_columns_that_exist) {
    for (const words_pattern *pattern = words_patterns; pattern->table != NULL; pattern++) {
        for (const char *next = pattern->text; (next = strchr(next, '{')) != NULL; next++) {
            char column[BATTLE_ID_SIZE];
            text_copy(column, strcspn(next, ":"), next + 1);
            cr_expect(text_has_word("id holder choices", column) ||
                          schema_find_column(schema_find_table(pattern->table), column) != NULL,
                      "%s has no column %s", pattern->table, column);
        }
    }
}

Test(words, every_worded_choice_exists) {
    for (const words_choice *said = words_choices; said->column != NULL; said++) {
        bool exists = false;
        for (pack_table which = 0; which < PACK_TABLES; which++) {
            exists |= offers(schema_find_column(which, said->column), said->choice);
        }
        cr_expect(exists, "%s is no choice of %s", said->choice, said->column);
    }
}

Test(words, defaults_are_those_of_the_schema) {
    for (const words_default *said = words_defaults; said->table != NULL; said++) {
        const schema_column *column =
            schema_find_column(schema_find_table(said->table), said->column);
        cr_expect(column->fallback == NULL || text_equal(column->fallback, said->text), "%s.%s",
                  said->table, said->column);
    }
}
