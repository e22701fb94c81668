// Has the engine work out the formulas that one hero alone settles.
#include <stdlib.h>

#include "base/text.h"
#include "battle/compiler.h"
#include "workbench/describe/phrases.h"

enum {
    PARTS_MAX = 1000, // Named formulas can double at each level.
};

static const char pure_functions[] =
    "if min max clamp abs floor ceil trunc round round_half_down mod sqrt pow bonus lookup";

// A formula that is being rewritten so that it needs no skill or status, only the hero.
typedef struct rewriting {
    scene where;
    arena pool;
    size_t parts;
} rewriting;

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

// These change `part` in place, and fail if it needs more than the hero.
static bool rewrite(rewriting *self, syntax *part);

static bool replace(rewriting *self, syntax *part, const char *formula) {
    const syntax *inner = compiler_parse_formula(self->where.hero->pack, formula, &self->pool);
    *part = (syntax){.form = SYNTAX_BRACKETS, .word = "", .parts = inner, .count = 1};
    return inner != NULL;
}

// The engine knows the hero's own skills, with what its passives do to them. A step of one, or one
// that it casts, is worked out from its row.
static bool rewrite_parameter(rewriting *self, syntax *part) {
    const model *hero = self->where.hero;
    const book_row *skill = self->where.skill;
    const char *name = part->word;
    if (text_equal(name, "level")) {
        *part = (syntax){.form = SYNTAX_NUMBER, .number = fixed_of(self->where.skill_level)};
        return true;
    }

    const book_row *parameter = book_find(hero->tables, "params", name);
    const char *fallback = book_text(parameter, "default");
    const char *own = json_string_or(json_member(skill->cells, "params"), name,
                                     fallback != NULL ? fallback : "0");
    bool settled = parameter != NULL && replace(self, part, own) && rewrite(self, part);
    if (settled && hero_has(hero, skill)) {
        char *asked = memory_format("skill_of(owner, '%s').'%s'", skill->id, name);
        settled = replace(self, part, asked);
        free(asked);
    }
    return settled;
}

static bool rewrite_member(rewriting *self, syntax *part) {
    const char *subject = part->parts->form == SYNTAX_NAME ? part->parts->word : "";
    if (text_equal(subject, "skill")) {
        return self->where.skill != NULL && rewrite_parameter(self, part);
    }
    return scene_is_hero(self->where, subject) &&
           (is_stat(self->where.hero->tables, part->word) || text_equal(part->word, "level"));
}

static bool rewrite(rewriting *self, syntax *part) {
    if (++self->parts > PARTS_MAX ||
        (part->form == SYNTAX_CALL && !text_has_word(pure_functions, part->word))) {
        return false;
    }
    if (part->form == SYNTAX_MEMBER) {
        return rewrite_member(self, part);
    }
    if (part->form == SYNTAX_NAME) {
        const book_row *named = book_find(self->where.hero->tables, "formulas", part->word);
        return named != NULL ? replace(self, part, book_text(named, "value")) && rewrite(self, part)
                             : text_has_word("true false", part->word);
    }

    bool settled = true;
    if (part->count > 0) {
        syntax *inner = arena_copy(&self->pool, part->parts, part->count * sizeof *inner);
        part->parts = inner;
        for (size_t i = 0; settled && i < part->count; i++) {
            settled = rewrite(self, &inner[i]);
        }
    }
    return settled;
}

bool phrase_part_value(scene where, const syntax *part, int64_t *value) {
    const model *hero = where.hero;
    rewriting work = {.where = where};
    syntax rewritten = *part;
    const battle_formula *compiled = NULL;
    if (rewrite(&work, &rewritten)) {
        buffer text = {0};
        failure why;
        syntax_write(&text, &rewritten);
        compiled = compiler_compile_formula(hero->pack, buffer_text(&text), &work.pool, &why);
        buffer_free(&text);
    }

    if (compiled != NULL) {
        int unit = battle_seat_lead(hero->state, 0);
        *value = battle_evaluate(hero->state, compiled, unit, unit, hero->work);
    }
    arena_free(&work.pool);
    return compiled != NULL;
}

bool phrase_value(scene where, const char *formula, int64_t *value) {
    arena pool = {0};
    const syntax *tree = compiler_parse_formula(where.hero->pack, formula, &pool);
    bool settled = tree != NULL && phrase_part_value(where, tree, value);
    arena_free(&pool);
    return settled;
}
