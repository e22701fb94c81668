#include "battle/compiler/schema/names.h"

#include <strings.h>
#include <utf8proc.h>

enum {
    OFFERS_MAX = 2000,
    FULL_WIDTH_FIRST = 0xFF00,
    FULL_WIDTH_LAST = 0xFF5E,
};

static const char *const currencies[] = {"gold", "exp"};

// Lists and formulas read full-width letters as ASCII, so an id with one could not be named.
static bool suits_id(utf8proc_int32_t character) {
    utf8proc_category_t category = utf8proc_category(character);
    bool is_letter = category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ND;
    return (is_letter && (character < FULL_WIDTH_FIRST || character > FULL_WIDTH_LAST)) ||
           character == '_' || character == '-' || character == '.';
}

bool names_check_id(const char *id, failure *why) {
    if (strlen(id) >= BATTLE_ID_SIZE) {
        return failure_set(why, "\"%.40s...\" is longer than %d bytes", id, BATTLE_ID_SIZE - 1);
    }

    for (const char *next = id; *next != '\0';) {
        utf8proc_int32_t character = 0;
        utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)next, -1, &character);
        if (length <= 0 || !suits_id(character)) {
            return failure_set(
                why, "\"%s\" has \"%.*s\" in it; use letters, digits, \"_\", \"-\" and \".\"", id,
                length > 0 ? (int)length : 1, next);
        }
        next += length;
    }
    return *id != '\0' || failure_set(why, "a name cannot be empty");
}

void names_offer_rows(text_suggestion *guess, const battle_pack *pack, pack_table which) {
    row_list rows = pack->tables[which];
    size_t first = 0;
    while (first + OFFERS_MAX < rows.count &&
           strcmp(rows.at[first + OFFERS_MAX * 3 / 4]->id, guess->word) < 0) {
        first += OFFERS_MAX / 2;
    }
    for (size_t i = first; i < rows.count && i < first + OFFERS_MAX; i++) {
        text_suggest(guess, rows.at[i]->id);
    }
}

bool names_refuse(failure *why, const char *noun, const text_suggestion *guess) {
    if (guess->best == NULL) {
        return failure_set(why, "unknown %s \"%s\"", noun, guess->word);
    }
    return failure_set(why, "unknown %s \"%s\" (did you mean \"%s\"?)", noun, guess->word,
                       guess->best);
}

// A row of that id in the wrong table is a likelier mistake than a misspelling.
static void refuse_row(const battle_pack *pack, pack_table which, const char *id, failure *why) {
    text_suggestion guess = {.word = id};
    names_offer_rows(&guess, pack, which);
    for (pack_table other = 0; other < PACK_TABLES && guess.best == NULL; other++) {
        if (pack_find(pack, other, id) != NULL) {
            failure_set(why, "\"%s\" is a row of %s, and this takes a row of %s", id,
                        schema_tables[other].name, schema_tables[which].name);
            return;
        }
    }
    names_refuse(why, schema_tables[which].noun, &guess);
}

const row_head *names_find_row(const battle_pack *pack, pack_table which, const char *id,
                               failure *why) {
    const row_head *row = pack_find(pack, which, id);
    if (row == NULL) {
        refuse_row(pack, which, id, why);
    }
    return row;
}

int names_find_tag(const battle_pack *pack, const char *name, failure *why) {
    int tag = pack_find_tag(pack, name);
    if (tag != PACK_NO_TAG) {
        return tag;
    }

    text_suggestion guess = {.word = name};
    for (size_t i = 0; i < pack->tags.count; i++) {
        text_suggest(&guess, pack->tags.at[i]);
    }
    if (guess.best != NULL) {
        names_refuse(why, "tag", &guess);
    } else {
        failure_set(why, "no row carries the tag \"%s\"", name);
    }
    return PACK_NO_TAG;
}

int names_find_choice(const char *const *choices, const char *word, failure *why) {
    for (int i = 0; choices[i] != NULL; i++) {
        if (strcasecmp(choices[i], word) == 0) {
            return i;
        }
    }

    text_suggestion guess = {.word = word};
    buffer all = {0};
    for (int i = 0; choices[i] != NULL; i++) {
        text_suggest(&guess, choices[i]);
        buffer_format(&all, "%s%s", i > 0 ? ", " : "", choices[i]);
    }
    if (guess.best != NULL) {
        names_refuse(why, "choice", &guess);
    } else {
        failure_set(why, "\"%.60s\" is not one of: %s", word, buffer_text(&all));
    }
    buffer_free(&all);
    return -1;
}

bool names_is_currency(const char *name) {
    for (size_t i = 0; i < COUNT_OF(currencies); i++) {
        if (text_equal(currencies[i], name)) {
            return true;
        }
    }
    return false;
}

const unit_row *names_find_given_unit(const battle_pack *pack, const schema_column *column,
                                      const char *name) {
    return (column->flags & COLUMN_GIVES) != 0 ? pack_given_unit(pack, name) : NULL;
}

const char *names_find_asset(const battle_pack *pack, const char *name, const row_head **item,
                             failure *why) {
    text_suggestion guess = {.word = name};
    *item = NULL;
    for (size_t i = 0; i < COUNT_OF(currencies); i++) {
        if (text_equal(currencies[i], name)) {
            return currencies[i];
        }
        text_suggest(&guess, currencies[i]);
    }

    *item = pack_find(pack, TABLE_ITEMS, name);
    if (*item != NULL) {
        return (*item)->id;
    }
    if (pack_find(pack, TABLE_VARIABLES, name) != NULL) {
        failure_set(why,
                    "\"%s\" is a variable, not an asset; charge it in spends, give it in sets, "
                    "and read it with kept",
                    name);
        return NULL;
    }
    names_offer_rows(&guess, pack, TABLE_ITEMS);
    names_refuse(why, "asset", &guess);
    return NULL;
}
