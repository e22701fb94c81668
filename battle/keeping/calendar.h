// What time does to a lasting variable: refills, resets, and a clock that has been wrong.
#pragma once

#include "battle/rows.h"

// A variable's row, with its formulas worked out for one holder.
typedef struct variable_terms {
    const variable_row *row;
    const game_row *game;
    int64_t min;
    int64_t max;
    int64_t refill_to;
} variable_terms;

variable_terms calendar_terms(const battle_pack *pack, const variable_row *row, int level);

// The value as it stands at a time, within its bounds. Doing this in several steps gives the same
// as doing it in one, so nothing need be stored as time passes.
variable_value calendar_advance(const variable_terms *terms, variable_value kept, int64_t unix_ms);

// Whether the clock has gone back since the value was written, and has yet to catch up.
bool calendar_is_upset(const variable_value *kept, int64_t unix_ms);

// For an upset value: whether advancing it has done something that a later reading, by a clock that
// has jumped again, would not do too.
bool calendar_must_store(const variable_value *kept, const variable_value *advanced);

// When time will next change an advanced value; 0 for never.
int64_t calendar_next_change(const variable_terms *terms, const variable_value *kept);

// The latest reset at or before a time; 0 for a variable that has none.
int64_t calendar_last_reset(const variable_terms *terms, int64_t unix_ms);
