#include "workbench/describe/phrases.h"

#include <math.h>
#include <stdlib.h>

#include "base/json_write.h"
#include "base/text.h"
#include "workbench/describe/tokens.h"

enum {
    DECIMALS = 4,
    PERCENT = 100,
    SHARE_MAX = 10, // A factor from here up reads better as it is.
    ARGUMENTS_MAX = 32,
};

// In a wording, `1` to `3` are the arguments, `%` is the first as a share, and `*` is all of them.
typedef struct function_wording {
    const char *name;
    size_t count; // Of arguments; 0 for any.
    const char *text;
    const char *denial; // After `not`.
    bool is_tight;      // It needs no brackets beside an operator.
} function_wording;

static const function_wording functions[] = {
    {"if", 0, "2 if 1, else 3", NULL, false},
    {"min", 2, "the lesser of *", NULL, false},
    {"min", 0, "the least of *", NULL, false},
    {"max", 2, "the greater of *", NULL, false},
    {"max", 0, "the greatest of *", NULL, false},
    {"clamp", 0, "1, kept between 2 and 3", NULL, false},
    {"floor", 0, "1, rounded down", NULL, false},
    {"ceil", 0, "1, rounded up", NULL, false},
    {"round", 0, "1, rounded", NULL, false},
    {"chance", 0, "a % chance comes up", "a % chance fails", true},
    {"count", 1, "the number of 1", NULL, true},
    {"count", 2, "the number of 1 where 2", NULL, false},
    {"any", 0, "for one of 1, 2", "for none of 1, 2", false},
    {"all", 0, "for each of 1, 2", NULL, false},
    {"sum", 0, "2, summed over 1", NULL, false},
    {"lowest", 0, "2, at its lowest among 1", NULL, false},
    {"highest", 0, "2, at its highest among 1", NULL, false},
    {"first", 0, "the first of 1", NULL, false},
    {"filter", 0, "those of 1 where 2", NULL, false},
    {"has_status", 0, "1 has 2", "1 lacks 2", true},
    {"has_tag", 0, "1 is tagged 2", "1 is not tagged 2", true},
    {"is_unit", 0, "1 is 2", "1 is not 2", true},
    {"is_skill", 0, "1 is 2", "1 is not 2", true},
    {"is_status", 0, "1 is 2", "1 is not 2", true},
    {"restricted", 0, "1 is under 2", "1 is not under 2", true},
    {"is_ally", 0, "1 and 2 are allies", "1 and 2 are not allies", true},
    {"same_element", 0, "1 and 2 share an element", "1 and 2 share no element", true},
    {"stacks", 0, "1's stacks of 2", NULL, true},
    {"status_of", 0, "1's 2", NULL, true},
    {"skill_of", 0, "1's 2", NULL, true},
    {"base", 0, "1's base 2", NULL, true},
    {"item_count", 0, "1's stock of 2", NULL, true},
    {"statuses", 0, "1's statuses", NULL, true},
    {"skills", 0, "1's skills", NULL, true},
    {"distance", 0, "the distance from 1 to 2", NULL, true},
    {"matchup", 0, "the element factor of 1 against 2", NULL, true},
};

static const char *const signs[][2] = {
    {"*", " × "}, {"/", " / "},   {"+", " + "},    {"-", " - "},     {"<", " < "},
    {">", " > "}, {"<=", " ≤ "},  {">=", " ≥ "},   {"==", " is "},   {"!=", " is not "},
    {",", ", "},  {"or", " or "}, {"not", "not "}, {"and", " and "}, {".", "'s "},
};

// What follows "is" or "is not".
static const char *const conditions[][2] = {
    {"alive", "alive"},   {"exists", "there"},  {"casting", "casting"}, {"summoned", "a summon"},
    {"acting", "acting"}, {"crit", "critical"}, {"miss", "a miss"},     {"killed", "a kill"},
};

static const char *const whole_names[][2] = {
    {"event.amount", "the amount"},
    {"event.dealt", "the amount dealt"},
    {"event.absorbed", "the amount absorbed"},
    {"result.dealt", "what the last effect dealt"},
    {"result.absorbed", "what shields took of the last effect"},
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
    {"source", "the source"},
    {"targets", "the targets"},
    {"bench", "the bench"},
    {"action", "the action"},
    {"round", "the round"},
};

static const char *const roles[] = {"source", "target", "summoner", "skill",
                                    "status", "side",   NULL};

#define LOOK_UP(pairs, key) look_up(pairs, COUNT_OF(pairs), key)

static const char *look_up(const char *const (*pairs)[2], size_t count, const char *key) {
    for (size_t i = 0; i < count; i++) {
        if (text_equal(pairs[i][0], key)) {
            return pairs[i][1];
        }
    }
    return NULL;
}

void phrase_number(buffer *out, int64_t value) {
    buffer digits = {0};
    json_decimal(&digits, NULL, value, DECIMALS);
    buffer_append(out, digits.data, digits.length);
    buffer_free(&digits);
}

void phrase_share(buffer *out, int64_t value) {
    bool fits = llabs(value) < INT64_MAX / PERCENT;
    phrase_number(out, fits ? value * PERCENT : value);
    buffer_append_text(out, fits ? "%" : "");
}

const char *phrase_name(scene where, const char *name) {
    static const char *const tables[] = {"stats",  "resources", "params", "statuses",
                                         "skills", "units",     "items"};
    if (scene_is_hero(where, name)) {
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

// Returns whether it has said the `not` before it, as do the others that take `denied`.
static bool append_property(buffer *out, scene where, const token *name, bool denied) {
    char text[2 * WORD_SIZE];
    text_copy(text, name->text.length < sizeof text ? name->text.length + 1 : sizeof text,
              name->text.data);

    int64_t value = 0;
    const char *condition = LOOK_UP(conditions, name->property);
    const char *subject = phrase_name(where, name->word);
    const char *property = token_is_among(name->property, roles)
                               ? name->property
                               : phrase_name((scene){.hero = where.hero}, name->property);
    if (text_equal(name->word, "skill") && phrase_value(where, text, &value)) {
        bool is_share = book_is_percent(book_find(where.hero->tables, "params", name->property));
        (is_share ? phrase_share : phrase_number)(out, value);
    } else if (condition != NULL) {
        buffer_format(out, "%s is %s%s", subject, denied ? "not " : "", condition);
        return true;
    } else if (LOOK_UP(whole_names, text) != NULL) {
        buffer_append_text(out, LOOK_UP(whole_names, text));
    } else if (scene_is_hero(where, name->word) || text_equal(name->word, "local")) {
        buffer_append_text(out, property);
    } else {
        buffer_format(out, "%s%s %s", subject, text_equal(name->word, "it") ? "s" : "'s", property);
    }
    return false;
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
        buffer_append_text(out, phrase_name(where, word->word));
        return;
    }

    const char *value = book_text(named, "value");
    bool is_bare = stands_alone || strchr(value, ' ') == NULL;
    buffer_append_text(out, is_bare ? "" : "(");
    phrase_formula(out, where, value);
    buffer_append_text(out, is_bare ? "" : ")");
}

// Reads from a call's opening bracket to past its closing one. The caller frees the arguments.
static size_t read_arguments(const char **rest, char *arguments[ARGUMENTS_MAX]) {
    size_t count = 0;
    int depth = 0;
    const char *start = *rest + 1;
    token next;
    while (token_next(rest, &next)) {
        char sign = *next.text.data;
        depth += (sign == '(') - (sign == ')');
        if ((depth == 0 || (depth == 1 && sign == ',')) && count < ARGUMENTS_MAX) {
            arguments[count++] = memory_format("%.*s", (int)(next.text.data - start), start);
            start = *rest + strspn(*rest, " ");
        }
        if (depth == 0) {
            break;
        }
    }
    return count;
}

static const function_wording *find_wording(const char *name, size_t count) {
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        if (text_equal(functions[i].name, name) &&
            (functions[i].count == 0 || functions[i].count == count)) {
            return &functions[i];
        }
    }
    return NULL;
}

static void append_part(buffer *out, scene where, const char *formula, bool is_inner);

static void append_arguments(buffer *out, scene where, char *const *arguments, size_t count,
                             const char *last_joint) {
    for (size_t i = 0; i < count; i++) {
        if (i > 0) {
            buffer_append_text(out, i + 1 < count ? ", " : last_joint);
        }
        append_part(out, where, arguments[i], true);
    }
}

static void fill_wording(buffer *out, scene where, const char *text, char *const *arguments,
                         size_t count) {
    for (; *text != '\0'; text++) {
        size_t start = out->length;
        size_t place = *text == '%' ? 0 : (size_t)(*text - '1');
        if (*text == '*') {
            append_arguments(out, where, arguments, count, " and ");
        } else if (place >= count || place > 2) {
            buffer_append_byte(out, *text);
        } else if (text[1] == '\'' && text_equal(arguments[place], "it")) {
            buffer_append_text(out, "it");
            text++;
        } else {
            append_part(out, where, arguments[place], true);
        }

        if (*text == '%') {
            turn_into_share(out, start);
        }
    }
}

static bool append_call(buffer *out, scene where, const char *name, const char **rest,
                        bool is_first, bool denied) {
    char *arguments[ARGUMENTS_MAX] = {0};
    size_t count = read_arguments(rest, arguments);
    const function_wording *wording = find_wording(name, count);
    denied = denied && wording != NULL && wording->denial != NULL;

    if (wording == NULL) {
        buffer_format(out, "%s(", name);
        append_arguments(out, where, arguments, count, ", ");
        buffer_append_byte(out, ')');
    } else {
        bool is_bare = wording->is_tight || (is_first && **rest == '\0');
        buffer_append_text(out, is_bare ? "" : "(");
        fill_wording(out, where, denied ? wording->denial : wording->text, arguments, count);
        buffer_append_text(out, is_bare ? "" : ")");
    }

    for (size_t i = 0; i < count; i++) {
        free(arguments[i]);
    }
    return denied;
}

static void erase(buffer *out, size_t start, size_t length) {
    memmove(out->data + start, out->data + start + length, out->length - start - length);
    out->length -= length;
}

// As the 0.5 of "0.5 * stacks".
static bool is_fraction_of(const token *number, const char *rest) {
    return !number->is_name && strchr(number->word, '.') != NULL && strncmp(rest, " *", 2) == 0;
}

// As in "atk * (1.5 + ...)", where the first number is a share like those after it.
static bool is_bracket_of_sum(const token *sign, const char *rest) {
    return text_equal(sign->word, "(") && strncmp(rest + strspn(rest, "0123456789."), " +", 2) == 0;
}

static void append_part(buffer *out, scene where, const char *formula, bool is_inner) {
    const char *whole = formula;
    token last = {0};
    bool is_factor = false;
    for (token next; token_next(&formula, &next); last = next) {
        const char *sign = LOOK_UP(signs, next.word);
        bool denied = text_equal(last.word, "not");
        bool is_first = next.text.data == whole && !is_inner;
        bool after_value = last.word[0] != '\0' && LOOK_UP(signs, last.word) == NULL &&
                           !text_equal(last.word, "(");
        bool has_denied = false;
        size_t start = out->length;
        if (sign != NULL) {
            buffer_append_text(out, !after_value && text_equal(next.word, "-") ? "-" : sign);
        } else if (next.is_call) {
            has_denied = append_call(out, where, next.word, &formula, is_first, denied);
        } else if (next.property[0] != '\0') {
            has_denied = append_property(out, where, &next, denied);
        } else if (next.is_name) {
            append_word(out, where, &next, is_first && *formula == '\0');
        } else {
            buffer_append_text(out, next.word);
        }

        if (denied && has_denied) {
            erase(out, start - strlen("not "), strlen("not "));
        } else if (is_factor || is_fraction_of(&next, formula)) {
            turn_into_share(out, start);
        }
        is_factor = text_equal(next.word, "*") || (is_factor && is_bracket_of_sum(&next, formula));
    }
}

void phrase_formula(buffer *out, scene where, const char *formula) {
    append_part(out, where, formula, false);
}

void phrase_amount(buffer *out, scene where, const char *formula, bool as_share) {
    buffer words = {0};
    phrase_formula(&words, where, formula);
    const char *text = buffer_text(&words);
    bool is_bare = text[strspn(text, "-0123456789.%")] == '\0';

    int64_t value = 0;
    if (phrase_value(where, formula, &value)) {
        (as_share ? phrase_share : phrase_number)(out, value);
        if (!is_bare) {
            buffer_format(out, " (%s)", text);
        }
    } else {
        buffer_format(out, strchr(text, ' ') != NULL ? "(%s)" : "%s", text);
        buffer_append_text(out, as_share && strchr(text, '%') == NULL ? " × 100%" : "");
    }
    buffer_free(&words);
}
