// A scenario calls units by name where the engine numbers them.

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

#include "base/text.h"
#include "battle/kinds.h"
#include "workbench/scenarios/parts.h"

typedef struct scenario_unit {
    int id;
    const char *name; // Its `id` in the scenario, or else its row's; later ones add #2, #3...
    const char *stem; // The same without the number.
    struct scenario_unit *earlier;
} scenario_unit;

const char *scenario_unit_name(const scenario_run *run, int unit) {
    for (const scenario_unit *known = run->units; known != NULL; known = known->earlier) {
        if (known->id == unit) {
            return known->name;
        }
    }
    return NULL;
}

int scenario_unit_find(const scenario_run *run, const char *name) {
    for (const scenario_unit *known = run->units; known != NULL; known = known->earlier) {
        if (text_equal(known->name, name)) {
            return known->id;
        }
    }
    return BATTLE_NO_UNIT;
}

static bool builds_have_name(battle_builds builds, const char *name) {
    for (size_t i = 0; i < builds.count; i++) {
        if (builds.entries[i].name != NULL && text_equal(builds.entries[i].name, name)) {
            return true;
        }
    }
    return false;
}

static bool setup_has_name(const battle_setup *setup, const char *name) {
    for (size_t i = 0; i < setup->seat_count; i++) {
        if (builds_have_name(setup->seats[i].lineup, name)) {
            return true;
        }
    }
    return builds_have_name(setup->enemies, name);
}

void scenario_meet_unit(scenario_run *run, int id, const cJSON *unit) {
    if (scenario_unit_name(run, id) != NULL) {
        return;
    }

    const char *stem = json_string_or(unit, "name", "");
    if (!setup_has_name(&run->setup, stem)) {
        stem = json_string_or(unit, "unit", "");
    }

    size_t number = 1;
    for (const scenario_unit *known = run->units; known != NULL; known = known->earlier) {
        number += text_equal(known->stem, stem) ? 1 : 0;
    }

    char *numbered = memory_format("%s#%zu", stem, number);
    scenario_unit *met = arena_new(&run->pool, 1, sizeof *met);
    met->id = id;
    met->stem = arena_string(&run->pool, stem);
    met->name = number > 1 ? arena_string(&run->pool, numbered) : met->stem;
    met->earlier = run->units;
    run->units = met;
    free(numbered);
}

static const char *name_of_number(const scenario_run *run, const cJSON *item) {
    int64_t number = 0;
    bool fits = json_as_integer(item, &number) && number > 0 && number <= INT_MAX;
    return fits ? scenario_unit_name(run, (int)number) : NULL;
}

bool scenario_read_unit(const scenario_run *run, const cJSON *item, int *unit, failure *why) {
    const char *name = cJSON_IsString(item) ? item->valuestring : name_of_number(run, item);
    if (name == NULL) {
        return failure_set(why, "a unit must be given by its name, or its number in the battle");
    }
    return scenario_find_named(run, name, unit, why);
}

bool scenario_find_named(const scenario_run *run, const char *name, int *unit, failure *why) {
    *unit = scenario_unit_find(run, name);
    if (*unit != BATTLE_NO_UNIT) {
        return true;
    }

    text_suggestion suggestion = {.word = name};
    for (const scenario_unit *known = run->units; known != NULL; known = known->earlier) {
        text_suggest(&suggestion, known->name);
    }
    return scenario_unknown(why, "unit", name, suggestion.best);
}

static bool key_holds_units(const char *key, const char *parent_key) {
    for (battle_kind kind = 0; kind < BATTLE_KINDS; kind++) {
        const battle_declared *member = battle_declared_find(kind, key);
        if (member != NULL && member->is_unit_id) {
            return !text_equal(parent_key, "values");
        }
    }
    return text_equal(key, "id") && text_equal(parent_key, "units");
}

// The entries of a list go by the list's key.
static void name_units_under(const scenario_run *run, cJSON *item, const char *key,
                             const char *parent_key) {
    cJSON *child = NULL;
    cJSON_ArrayForEach (child, item) {
        if (cJSON_IsArray(item)) {
            name_units_under(run, child, key, parent_key);
        } else {
            name_units_under(run, child, child->string, key);
        }
    }

    const char *name = name_of_number(run, item);
    if (name != NULL && key_holds_units(key, parent_key)) {
        item->type = cJSON_String;
        item->valuestring = memory_string(name);
    }
}

void scenario_name_units(const scenario_run *run, cJSON *json) {
    name_units_under(run, json, "", "");
}

static size_t word_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) != 0 || text[length] == '_' ||
           text[length] == '#') {
        length++;
    }
    return length;
}

// Writes the formula with the first unit that it names as `owner`, and the second as `target`.
static bool cast_roles(scenario_run *run, const char *formula, buffer *out, int units[2],
                       failure *why) {
    static const char *const roles[] = {"owner", "target"};

    for (const char *next = formula; *next != '\0';) {
        size_t length = word_length(next);
        bool stands_alone = next == formula || (next[-1] != '.' && next[-1] != '\'');
        int unit = length > 0 && stands_alone
                       ? scenario_unit_find(run, arena_copy(&run->pool, next, length))
                       : BATTLE_NO_UNIT;
        length = length > 0 ? length : 1;

        size_t role = units[0] == BATTLE_NO_UNIT || units[0] == unit ? 0 : 1;
        if (unit == BATTLE_NO_UNIT) {
            buffer_append(out, next, length);
        } else if (units[role] == BATTLE_NO_UNIT || units[role] == unit) {
            units[role] = unit;
            buffer_append_text(out, roles[role]);
        } else {
            return failure_set(why, "a formula can name two units at most");
        }
        next += length;
    }
    return true;
}

// The wrapping has the compiler check the formula's type.
static const battle_formula *compile_typed(scenario_run *run, const char *text, bool condition,
                                           failure *why) {
    if (compiler_compile_formula(run->pack, text, &run->pool, why) == NULL) {
        return NULL;
    }

    char *typed = condition ? memory_format("if(%s, 1, 0)", text) : memory_format("0 + (%s)", text);
    const battle_formula *formula = compiler_compile_formula(run->pack, typed, &run->pool, why);
    free(typed);
    if (formula == NULL) {
        failure_set(why, "it is not a %s", condition ? "condition" : "number");
    }
    return formula;
}

bool scenario_evaluate(scenario_run *run, const char *formula, bool condition, int64_t *value,
                       failure *why) {
    int units[2] = {BATTLE_NO_UNIT, BATTLE_NO_UNIT};
    buffer text = {0};
    const battle_formula *compiled = cast_roles(run, formula, &text, units, why)
                                         ? compile_typed(run, buffer_text(&text), condition, why)
                                         : NULL;
    buffer_free(&text);
    if (compiled == NULL) {
        return false;
    }

    *value = battle_evaluate(run->state, compiled, units[0], units[1], run->work);
    return true;
}
