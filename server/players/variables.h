// Players' lasting variables: keeping them in memory and in storage, and telling of them.
#pragma once

#include "battle/choices.h"
#include "battle/keeping.h"
#include "server/core/requests.h"
#include "server/players/players.h"

// For players.c: replaces those in memory with a copy of these.
void variables_fill(struct player *player, variable_values values);

// For changes.c. The first applies a list's changes to variables. The second takes an empty list,
// and writes again the values that were written before the clock went back.
void variables_apply(struct core *core, struct player *player, keeping_changes *changes);
void variables_follow_clock(struct core *core, struct player *player, keeping_changes changes);

// Adds to an open object the `value`, and any `max`, `refill_to` and `next_at`.
void variables_write_reading(buffer *out, const keeping_changes *changes,
                             const struct variable_row *row, const char *holder);

// Adds `variables` to an open object, unless there are none: those of this scope that players may
// see, by their ids. `holder` is the stage, exchange or unit, or NULL. An exchange has only those
// that it spends or sets.
void variables_write(buffer *out, const keeping_changes *changes, variable_scope scope,
                     const char *holder);

// Writes those of these amounts that players may see, as an object by key, unless there are none.
void variables_write_amounts(buffer *out, const char *key, const battle_pack *pack,
                             battle_amounts amounts);

// Adds `needs` to an open error that has any.
void variables_write_needs(buffer *out, const variable_needs *needs);

// Lists the changes of a `variables` member that SETUP_VARIABLES has checked: with a `sign` of 0
// they are new values, and otherwise amounts to add or take away.
MUST_USE bool variables_read_changes(const cJSON *body, keeping_changes *changes, int sign);
