// Whose turn is next: by rank within a round, or by a race along the timeline.
#pragma once

#include "battle/state/engine.h"

// Works out the order of those who still have a turn in this round.
void order_rank(engine *run);

// The unit to act next and when; or NULL and FIXED_MAX.
unit *order_next(engine *run, fixed *time);

// Puts this share of a whole gauge before the unit's next turn.
void order_restart_gauge(engine *run, unit *who, fixed share);
void order_push_gauge(engine *run, unit *who, fixed share);
void order_pass_time(engine *run, fixed elapsed);

typedef struct forecast {
    size_t count;
    const unit *units[BATTLE_UNITS_MAX + 1];
    fixed times[BATTLE_UNITS_MAX + 1];
} forecast;

// The coming turns. It leaves out skills' priorities, which would betray what others have chosen.
void order_forecast(engine *run, forecast *coming);
