// Has the engine work out the formulas that one hero alone settles.
#include <stdlib.h>

#include "base/text.h"
#include "battle/compiler.h"
#include "workbench/describe/phrases.h"
#include "workbench/describe/tokens.h"

static const char *const pure_functions[] = {
    "if",  "min",  "max", "clamp", "abs",    "floor",           "ceil", "trunc", "round",
    "mod", "sqrt", "pow", "bonus", "lookup", "round_half_down", NULL,
};

static const char *const constant_words[] = {"and", "or", "not", "true", "false", NULL};

bool scene_is_hero(scene where, const char *role) {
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
        return scene_is_hero(where, name->word) &&
               (is_stat(tables, name->property) || text_equal(name->property, "level"));
    }

    const book_row *named = name->is_call ? NULL : book_find(tables, "formulas", name->word);
    if (named != NULL) {
        return expand_nested(out, where, book_text(named, "value"));
    }

    buffer_format(out, " %.*s ", (int)name->text.length, name->text.data);
    return name->is_call ? token_is_among(name->word, pure_functions)
                         : token_is_among(name->word, constant_words) ||
                               book_find(tables, "lookups", name->word) != NULL;
}

// Rewrites a formula so that it needs no skill or status. Fails if it needs more than the hero.
static bool expand(buffer *out, scene where, const char *formula) {
    token next;
    while (token_next(&formula, &next)) {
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
