// Sums modifiers over a base, for stats and for skills' parameters.
#pragma once

#include "battle/state/status_index.h"

typedef struct modification {
    fixed_wide base;
    fixed_wide percent;
    fixed_wide flat;
    fixed_wide factor;
    fixed set;
    bool is_set;
} modification;

modification modifiers_begin(fixed base);
void modifiers_add(modification *sum, modifier_kind kind, fixed value);

// (base * percent + flat) * factor, unless a modifier has set the value.
fixed_wide modifiers_total(const modification *sum);

// A skill's parameter with its user's modifiers; 0 for a thing that is no skill.
fixed modifiers_param(engine *run, thing skill, const param_row *param);
