#include "workbench/describe/phrases.h"

#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "battle/compiler.h"

enum {
    PERCENT = 100,
    SHARE_MAX = 10, // A factor from here up reads better as it is.
    SPELT_OUT_BYTES_MAX = 1500,
};

// What stands round a part of a formula, where that changes its words.
enum {
    PLACE_ALONE = 1 << 0,        // It is the whole formula.
    PLACE_DENIED = 1 << 1,       // It must say the `not` before it.
    PLACE_AFTER_TIMES = 1 << 2,  // As in `atk * 1.2`.
    PLACE_BEFORE_TIMES = 1 << 3, // As in `0.5 * stacks`.
    PLACE_OPENS_FACTOR = 1 << 4, // As in `atk * (1.5 + ...)`.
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
    {"kept", 1, "the player's 1", NULL, true},
    {"kept", 2, "the player's 1 in 2", NULL, true},
    {"kept_total", 0, "the player's 1 in all", NULL, true},
    {"statuses", 0, "1's statuses", NULL, true},
    {"skills", 0, "1's skills", NULL, true},
    {"hand", 0, "1's hand", NULL, true},
    {"draw_pile", 0, "1's draw pile", NULL, true},
    {"discard_pile", 0, "1's discard pile", NULL, true},
    {"all_skills", 1, "the game's skills where 1", NULL, false},
    {"all_skills", 0, "the game's skills", NULL, true},
    {"random_skill", 1, "a random skill where 1", NULL, false},
    {"random_skill", 0, "a random skill", NULL, true},
    {"same_skill", 0, "1 is the same skill as 2", "1 is not the same skill as 2", true},
    {"last_skill", 0, "1's last skill", NULL, true},
    {"last_target", 0, "1's last target", NULL, true},
    {"pending_skill", 0, "1's coming skill", NULL, true},
    {"pending_target", 0, "1's coming target", NULL, true},
    {"distance", 0, "the distance from 1 to 2", NULL, true},
    {"path_distance", 0, "the length of the walk from 1 to 2", NULL, true},
    {"in_sight", 0, "2 is in sight of 1", "2 is out of sight of 1", true},
    {"square", 0, "1's square", NULL, true},
    {"squares", 2, "the squares within 2 of 1", NULL, true},
    {"squares", 0, "the squares", NULL, true},
    {"reachable", 0, "the squares that 1 can walk to for 2", NULL, true},
    {"matchup", 0, "the element factor of 1 against 2", NULL, true},
};

// The others read as they are written.
static const char *const operators[][2] = {
    {"*", "×"}, {"<=", "≤"}, {">=", "≥"}, {"==", "is"}, {"!=", "is not"},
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
    buffer_append_decimal(out, value, FIXED_DECIMALS);
}

void phrase_share(buffer *out, int64_t value) {
    bool fits = llabs(value) < INT64_MAX / PERCENT;
    phrase_number(out, fits ? value * PERCENT : value);
    buffer_append_text(out, fits ? "%" : "");
}

const char *phrase_name(scene where, const char *name) {
    static const char *const tables[] = {"stats",  "resources", "params", "statuses",
                                         "skills", "units",     "items"};
    if (where.has_picks && text_equal(name, "target")) {
        return "what is picked";
    }
    if (where.has_chooser && text_equal(name, "owner")) {
        return "the chooser";
    }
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

static void append_part(buffer *out, scene where, const syntax *part, unsigned place);

static bool is_name(const syntax *part, const char *name) {
    return part->form == SYNTAX_NAME && text_equal(part->word, name);
}

static void append_member(buffer *out, scene where, const syntax *member, bool denied) {
    if (member->parts->form != SYNTAX_NAME) {
        append_part(out, where, member->parts, 0);
        buffer_format(out, "'s %s", phrase_name(where, member->word));
        return;
    }

    int64_t value = 0;
    const char *owner = member->parts->word;
    char *whole = memory_format("%s.%s", owner, member->word);
    const char *condition = LOOK_UP(conditions, member->word);
    const char *subject = phrase_name(where, owner);
    const char *property = text_has_word("source target summoner skill status side", member->word)
                               ? member->word
                               : phrase_name((scene){.hero = where.hero}, member->word);
    if (text_equal(owner, "skill") && phrase_part_value(where, member, &value)) {
        bool is_share = book_is_percent(book_find(where.hero->tables, "params", member->word));
        (is_share ? phrase_share : phrase_number)(out, value);
    } else if (condition != NULL) {
        buffer_format(out, "%s is %s%s", subject, denied ? "not " : "", condition);
    } else if (LOOK_UP(whole_names, whole) != NULL) {
        buffer_append_text(out, LOOK_UP(whole_names, whole));
    } else if (scene_is_hero(where, owner) || text_equal(owner, "local")) {
        buffer_append_text(out, property);
    } else {
        buffer_format(out, "%s%s %s", subject, text_equal(owner, "it") ? "s" : "'s", property);
    }
    free(whole);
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
static void append_name(buffer *out, scene where, const char *name, bool stands_alone) {
    const book_row *named = book_find(where.hero->tables, "formulas", name);
    if (named == NULL || out->length > SPELT_OUT_BYTES_MAX) {
        buffer_append_text(out, phrase_name(where, name));
        return;
    }

    const char *value = book_text(named, "value");
    bool is_bare = stands_alone || strchr(value, ' ') == NULL;
    buffer_append_text(out, is_bare ? "" : "(");
    phrase_formula(out, where, value);
    buffer_append_text(out, is_bare ? "" : ")");
}

static const function_wording *find_wording(const syntax *call) {
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        if (text_equal(functions[i].name, call->word) &&
            (functions[i].count == 0 || functions[i].count == call->count)) {
            return &functions[i];
        }
    }
    return NULL;
}

static void append_arguments(buffer *out, scene where, const syntax *call, const char *last_joint) {
    for (size_t i = 0; i < call->count; i++) {
        if (i > 0) {
            buffer_append_text(out, i + 1 < call->count ? ", " : last_joint);
        }
        append_part(out, where, &call->parts[i], 0);
    }
}

static void fill_wording(buffer *out, scene where, const char *text, const syntax *call) {
    for (; *text != '\0'; text++) {
        size_t start = out->length;
        size_t index = *text == '%' ? 0 : (size_t)(*text - '1');
        if (*text == '*') {
            append_arguments(out, where, call, " and ");
        } else if (index >= call->count || index > 2) {
            buffer_append_byte(out, *text);
        } else if (text[1] == '\'' && is_name(&call->parts[index], "it")) {
            buffer_append_text(out, "it");
            text++;
        } else {
            append_part(out, where, &call->parts[index], 0);
        }

        if (*text == '%') {
            turn_into_share(out, start);
        }
    }
}

static void append_call(buffer *out, scene where, const syntax *call, unsigned place) {
    const function_wording *wording = find_wording(call);
    if (wording == NULL) {
        buffer_format(out, "%s(", call->word);
        append_arguments(out, where, call, ", ");
        buffer_append_byte(out, ')');
        return;
    }

    bool is_bare = wording->is_tight || (place & PLACE_ALONE) != 0;
    buffer_append_text(out, is_bare ? "" : "(");
    fill_wording(out, where, (place & PLACE_DENIED) != 0 ? wording->denial : wording->text, call);
    buffer_append_text(out, is_bare ? "" : ")");
}

// Whether it has words of its own for `not`, as "is not alive" and "lacks" are.
static bool has_denial(const syntax *part) {
    if (part->form == SYNTAX_CALL) {
        const function_wording *wording = find_wording(part);
        return wording != NULL && wording->denial != NULL;
    }
    return part->form == SYNTAX_MEMBER && part->parts->form == SYNTAX_NAME &&
           LOOK_UP(conditions, part->word) != NULL;
}

static void append_prefix(buffer *out, scene where, const syntax *prefix, unsigned place) {
    bool is_not = text_equal(prefix->word, "not");
    if (is_not && has_denial(prefix->parts)) {
        append_part(out, where, prefix->parts, PLACE_DENIED);
    } else {
        buffer_append_text(out, is_not ? "not " : "-");
        append_part(out, where, prefix->parts, place & PLACE_BEFORE_TIMES);
    }
}

static void append_infix(buffer *out, scene where, const syntax *infix, unsigned place) {
    bool multiplies = text_equal(infix->word, "*");
    unsigned left = (place & PLACE_OPENS_FACTOR) | (multiplies ? PLACE_BEFORE_TIMES : 0);
    unsigned right = (place & PLACE_BEFORE_TIMES) | (multiplies ? PLACE_AFTER_TIMES : 0);

    // The number that opens a factor is a share, like those that are added to it.
    if (left == PLACE_OPENS_FACTOR && text_equal(infix->word, "+") &&
        infix->parts->form == SYNTAX_NUMBER) {
        left = PLACE_AFTER_TIMES;
    }

    const char *word = LOOK_UP(operators, infix->word);
    append_part(out, where, &infix->parts[0], left);
    buffer_format(out, " %s ", word != NULL ? word : infix->word);
    append_part(out, where, &infix->parts[1], right);
}

static void append_part(buffer *out, scene where, const syntax *part, unsigned place) {
    size_t start = out->length;
    bool is_factor = (place & PLACE_AFTER_TIMES) != 0;
    switch (part->form) {
    case SYNTAX_NUMBER:
        phrase_number(out, part->number);
        is_factor |= (place & PLACE_BEFORE_TIMES) != 0 && part->number % FIXED_ONE != 0;
        break;
    case SYNTAX_NAME:
        append_name(out, where, part->word, (place & PLACE_ALONE) != 0);
        break;
    case SYNTAX_ID:
        buffer_append_text(out, phrase_name(where, part->word));
        break;
    case SYNTAX_MEMBER:
        append_member(out, where, part, (place & PLACE_DENIED) != 0);
        break;
    case SYNTAX_CALL:
        append_call(out, where, part, place);
        break;
    case SYNTAX_PREFIX:
        append_prefix(out, where, part, place);
        return;
    case SYNTAX_INFIX:
        append_infix(out, where, part, place);
        return;
    case SYNTAX_BRACKETS:
        buffer_append_byte(out, '(');
        append_part(out, where, part->parts, is_factor ? PLACE_OPENS_FACTOR : 0);
        buffer_append_byte(out, ')');
        return;
    }

    if (is_factor) {
        turn_into_share(out, start);
    }
}

void phrase_formula(buffer *out, scene where, const char *formula) {
    arena pool = {0};
    const syntax *tree = compiler_parse_formula(where.hero->pack, formula, &pool);
    if (tree != NULL) {
        append_part(out, where, tree, PLACE_ALONE);
    } else {
        buffer_append_text(out, formula);
    }
    arena_free(&pool);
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
