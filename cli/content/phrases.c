#include "cli/content/phrases.h"

#include <math.h>
#include <stdlib.h>

#include "base/json_write.h"
#include "base/text.h"
#include "battle/compiler/compiler.h"

enum {
    WORD_SIZE = 160,
    ASCII_END = 0x80,
    DECIMALS = 4,
    EXPANDED_BYTES_MAX = 1500, // Under the compiler's limit for a formula.
    PERCENT = 100,
    SHARE_MAX = 10, // A factor from here up reads better as it is.
};

// A name with the property after it, if any, as in `source.atk`; or a number, a quoted id or a
// sign.
typedef struct token {
    char word[WORD_SIZE];
    char property[WORD_SIZE];
    bool is_name;
    bool is_call;
    slice text;
} token;

static const char *const pure_functions[] = {
    "if",  "min",  "max", "clamp", "abs",    "floor",           "ceil", "trunc", "round",
    "mod", "sqrt", "pow", "bonus", "lookup", "round_half_down", NULL,
};

static const char *const constant_words[] = {"and", "or", "not", "true", "false", NULL};

static const char *const signs[][2] = {
    {"*", " × "}, {"/", " / "},   {"+", " + "},    {"-", " - "},     {"<", " < "},
    {">", " > "}, {"<=", " ≤ "},  {">=", " ≥ "},   {"==", " is "},   {"!=", " is not "},
    {",", ", "},  {"or", " or "}, {"not", "not "}, {"and", " and "}, {".", "'s "},
};

static const char *const conditions[][2] = {
    {"alive", " is alive"},       {"exists", " exists"},    {"casting", " is casting"},
    {"summoned", " is a summon"}, {"acting", " is acting"}, {"crit", " is critical"},
    {"miss", " is a miss"},       {"killed", " is a kill"},
};

static const char *const built_in_names[][2] = {
    {"hp", "HP"},
    {"max_hp", "Max HP"},
    {"speed", "Speed"},
    {"fallen_allies", "fallen allies"},
    {"fallen_enemies", "fallen enemies"},
    {"all_units", "all units"},
    {"allies", "the allies"},
    {"enemies", "the enemies"},
    {"aim", "the chosen target"},
    {"point", "the chosen point"},
    {"outer", "the outer target"},
    {"target", "the target"},
    {"event", "the event"},
    {"result", "the last effect"},
    {"status", "the status"},
    {"skill", "the skill"},
    {"side", "the side"},
    {"battle", "the battle"},
    {"summoner", "the summoner"},
};

#define LOOK_UP(pairs, key) look_up(pairs, COUNT_OF(pairs), key)

static const char *look_up(const char *const (*pairs)[2], size_t count, const char *key) {
    for (size_t i = 0; i < count; i++) {
        if (text_equal(pairs[i][0], key)) {
            return pairs[i][1];
        }
    }
    return NULL;
}

static bool is_among(const char *word, const char *const *words) {
    while (*words != NULL && !text_equal(*words, word)) {
        words++;
    }
    return *words != NULL;
}

static size_t name_length(const char *text) {
    size_t length = 0;
    while (text[length] == '_' || (unsigned char)text[length] >= ASCII_END ||
           ((text[length] | ' ') >= 'a' && (text[length] | ' ') <= 'z') ||
           (length > 0 && text[length] >= '0' && text[length] <= '9')) {
        length++;
    }
    return length;
}

static void copy_word(char word[WORD_SIZE], const char *text, size_t length) {
    text_copy(word, length < WORD_SIZE ? length + 1 : WORD_SIZE, text);
}

static bool next_token(const char **rest, token *next) {
    const char *text = *rest + strspn(*rest, " \n");
    size_t length = name_length(text);
    *next = (token){.is_name = length > 0};

    if (*text == '\'' || *text == '"') {
        length = strcspn(text + 1, (char[]){*text, '\0'});
        copy_word(next->word, text + 1, length);
        length += text[length + 1] != '\0' ? 2 : 1;
        next->is_name = true;
    } else {
        if (*text >= '0' && *text <= '9') {
            length = strspn(text, "0123456789.%");
        } else if (length == 0 && *text != '\0') {
            length = strchr("<>=!", *text) != NULL && text[1] == '=' ? 2 : 1;
        }
        copy_word(next->word, text, length);
    }

    if (next->is_name && text[length] == '.') {
        size_t property = name_length(text + length + 1);
        copy_word(next->property, text + length + 1, property);
        length += 1 + property;
    }
    next->is_call = next->is_name && text[length] == '(';
    next->text = (slice){text, length};
    *rest = text + length;
    return length > 0;
}

static bool is_hero(scene where, const char *role) {
    return (where.hero_is_owner && text_equal(role, "owner")) ||
           (where.hero_is_source && text_equal(role, "source"));
}

static bool is_stat(const book *tables, const char *name) {
    return text_equal(name, "max_hp") || text_equal(name, "speed") ||
           book_find(tables, "stats", name) != NULL;
}

static bool hero_has(const model *hero, const book_row *skill) {
    for (const cJSON *id = book_first_id(hero->unit, "skills"); id != NULL; id = book_next_id(id)) {
        if (text_equal(id->valuestring, skill->id)) {
            return true;
        }
    }
    return false;
}

int phrase_skill_level(const model *hero, const book_row *skill) {
    const char *most = book_text(skill, "max_level");
    long level_max = most != NULL ? strtol(most, NULL, 10) : 1;
    return level_max < hero->skill_level ? (int)level_max : hero->skill_level;
}

static bool expand(buffer *out, scene where, const char *formula);

static bool expand_nested(buffer *out, scene where, const char *formula) {
    buffer_append_byte(out, '(');
    bool settled = expand(out, where, formula != NULL ? formula : "0");
    buffer_append_byte(out, ')');
    return settled;
}

// The engine knows the hero's own skills, with what its passives do to them. A step of one, or one
// that it casts, is worked out from its row.
static bool expand_parameter(buffer *out, scene where, const char *name) {
    const model *hero = where.hero;
    if (text_equal(name, "level")) {
        buffer_append_integer(out, where.skill_level);
        return true;
    }

    const book_row *parameter = book_find(hero->tables, "params", name);
    if (parameter == NULL) {
        return false;
    }

    size_t start = out->length;
    const char *own = json_string_or(json_member(where.skill->cells, "params"), name, NULL);
    bool settled = expand_nested(out, where, own != NULL ? own : book_text(parameter, "default"));
    if (settled && hero_has(hero, where.skill)) {
        out->length = start;
        buffer_format(out, "skill_of(owner, '%s').%s", where.skill->id, name);
    }
    return settled;
}

static bool expand_name(buffer *out, scene where, const token *name) {
    const book *tables = where.hero->tables;
    if (name->property[0] != '\0') {
        if (text_equal(name->word, "skill")) {
            return where.skill != NULL && expand_parameter(out, where, name->property);
        }
        buffer_append(out, name->text.data, name->text.length);
        return is_hero(where, name->word) &&
               (is_stat(tables, name->property) || text_equal(name->property, "level"));
    }

    const book_row *named = name->is_call ? NULL : book_find(tables, "formulas", name->word);
    if (named != NULL) {
        return expand_nested(out, where, book_text(named, "value"));
    }

    buffer_format(out, " %.*s ", (int)name->text.length, name->text.data);
    return name->is_call ? is_among(name->word, pure_functions)
                         : is_among(name->word, constant_words) ||
                               book_find(tables, "lookups", name->word) != NULL;
}

// Rewrites a formula so that it needs no skill or status. Fails if it needs more than the hero.
static bool expand(buffer *out, scene where, const char *formula) {
    token next;
    while (next_token(&formula, &next)) {
        if (!next.is_name) {
            buffer_append(out, next.text.data, next.text.length);
        }
        if (out->length > EXPANDED_BYTES_MAX || (next.is_name && !expand_name(out, where, &next))) {
            return false;
        }
    }
    return true;
}

bool phrase_value(scene where, const char *formula, int64_t *value) {
    const model *hero = where.hero;
    buffer expanded = {0};
    arena pool = {0};
    failure why;

    const battle_formula *compiled =
        expand(&expanded, where, formula)
            ? compiler_compile_formula(hero->pack, buffer_text(&expanded), &pool, &why)
            : NULL;
    if (compiled != NULL) {
        int unit = battle_seat_lead(hero->state, 0);
        *value = battle_evaluate(hero->state, compiled, unit, unit, hero->work);
    }

    arena_free(&pool);
    buffer_free(&expanded);
    return compiled != NULL;
}

void phrase_number(buffer *out, int64_t value) {
    buffer digits = {0};
    json_decimal(&digits, NULL, value, DECIMALS);
    buffer_append(out, digits.data, digits.length);
    buffer_free(&digits);
}

static const char *word_for(scene where, const char *name) {
    static const char *const tables[] = {"stats", "resources", "params", "statuses", "skills"};
    if (is_hero(where, name)) {
        return book_name(where.hero->tables, "units", where.hero->unit->id);
    }
    if (text_equal(name, "owner") || (where.in_status && text_equal(name, "target"))) {
        return text_equal(name, "owner") && where.in_status ? "the holder" : "the target";
    }

    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        const char *shown = book_text(book_find(where.hero->tables, tables[i], name), "name");
        if (shown != NULL && LOOK_UP(built_in_names, name) == NULL) {
            return shown;
        }
    }
    const char *built_in = LOOK_UP(built_in_names, name);
    return built_in != NULL ? built_in : name;
}

static void append_property(buffer *out, scene where, const token *name) {
    char text[2 * WORD_SIZE];
    text_copy(text, name->text.length < sizeof text ? name->text.length + 1 : sizeof text,
              name->text.data);

    int64_t value = 0;
    const char *condition = LOOK_UP(conditions, name->property);
    if (text_equal(name->word, "skill") && phrase_value(where, text, &value)) {
        phrase_number(out, value);
    } else if (condition != NULL) {
        buffer_format(out, "%s%s", word_for(where, name->word), condition);
    } else if (is_hero(where, name->word)) {
        buffer_append_text(out, word_for(where, name->property));
    } else {
        scene plain = {.hero = where.hero};
        bool is_role =
            is_among(name->property, (const char *[]){"source", "target", "summoner", NULL});
        buffer_format(out, "%s%s %s", word_for(where, name->word),
                      text_equal(name->word, "it") ? "s" : "'s",
                      is_role ? name->property : word_for(plain, name->property));
    }
}

// The canonical tables say 1.2 where a designer says 120%.
static void turn_into_share(buffer *out, size_t start) {
    const char *text = buffer_text(out) + start;
    char *end = NULL;
    double value = strtod(text, &end);
    if (*end == '\0' && end != text && value < SHARE_MAX) {
        out->length = start;
        phrase_number(out, llround(value * PERCENT * BATTLE_NUMBER_ONE));
        buffer_append_byte(out, '%');
    }
}

// A named formula is spelt out, unless the text is long already: names can double at each level.
static void append_word(buffer *out, scene where, const token *word, bool stands_alone) {
    const book_row *named = book_find(where.hero->tables, "formulas", word->word);
    if (named == NULL || out->length > EXPANDED_BYTES_MAX) {
        buffer_append_text(out, word_for(where, word->word));
        return;
    }

    const char *value = book_text(named, "value");
    bool is_bare = stands_alone || strchr(value, ' ') == NULL;
    buffer_append_text(out, is_bare ? "" : "(");
    phrase_formula(out, where, value);
    buffer_append_text(out, is_bare ? "" : ")");
}

void phrase_formula(buffer *out, scene where, const char *formula) {
    const char *whole = formula;
    token next;
    bool after_value = false;
    bool wants_share = false;
    while (next_token(&formula, &next)) {
        const char *sign = next.is_call ? NULL : LOOK_UP(signs, next.word);
        size_t start = out->length;
        if (sign != NULL) {
            buffer_append_text(out, !after_value && text_equal(next.word, "-") ? "-" : sign);
        } else if (next.property[0] != '\0') {
            append_property(out, where, &next);
        } else if (next.is_name && !next.is_call) {
            append_word(out, where, &next, next.text.length == strlen(whole));
        } else {
            buffer_append_text(out, next.word);
        }

        if (wants_share) {
            turn_into_share(out, start);
        }
        wants_share = text_equal(next.word, "*") || text_equal(next.word, "chance") ||
                      (wants_share && text_equal(next.word, "("));
        after_value = sign == NULL && !text_equal(next.word, "(");
    }
}

void phrase_amount(buffer *out, scene where, const char *formula, bool as_share) {
    buffer words = {0};
    phrase_formula(&words, where, formula);
    const char *text = buffer_text(&words);
    bool is_bare = text[strspn(text, "-0123456789.%")] == '\0';

    int64_t value = 0;
    if (phrase_value(where, formula, &value) && llabs(value) < INT64_MAX / PERCENT) {
        phrase_number(out, as_share ? value * PERCENT : value);
        buffer_append_text(out, as_share ? "%" : "");
        if (!is_bare) {
            buffer_format(out, " (%s)", text);
        }
    } else {
        buffer_format(out, strchr(text, ' ') != NULL ? "(%s)" : "%s", text);
    }
    buffer_free(&words);
}
