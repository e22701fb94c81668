// Puts formulas into words, and has the engine work out those that one hero alone settles.
#pragma once

#include "battle/inspect.h"
#include "battle/syntax.h"
#include "workbench/describe/model.h"

// What a formula's roles stand for, where it is written.
typedef struct scene {
    const model *hero;
    const book_row *skill; // Or NULL.
    int skill_level;
    bool hero_is_owner;
    bool hero_is_source;
    bool in_status;
    bool has_chooser; // `owner` is whoever a choice asks.
    bool has_picks;   // `target` is what a choice has picked.
    bool is_step;     // Of a tree, whose root gives the cost and the aim.
} scene;

bool scene_is_hero(scene where, const char *role);

// Whether the formula has one value for this hero, whatever the battle. In ten-thousandths.
bool phrase_value(scene where, const char *formula, int64_t *value);
bool phrase_part_value(scene where, const syntax *part, int64_t *value);

// What to call a role, a stat, a resource or another row.
const char *phrase_name(scene where, const char *name);

void phrase_number(buffer *out, int64_t value);
void phrase_share(buffer *out, int64_t value);

// As in "the target is not alive" or "Attack × 120%".
void phrase_formula(buffer *out, scene where, const char *formula);

// As in "36 (Attack × 120%)"; or as a share, "20%".
void phrase_amount(buffer *out, scene where, const char *formula, bool as_share);
