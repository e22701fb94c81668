// The columns that fill battle/stage_rows.h. Only schema.c includes this.
#pragma once

#include "battle/compiler/schema/notation.h"

#define ROW stage_row
#define FAIR_PLAY(title, member, kind) AS(title, shown.fair_play.member, kind)
static const schema_column stages[] = {
    {NAME},
    {DESCRIPTION},
    {CUE},
    {INTEGER(order, -PRIORITY_MAX, PRIORITY_MAX), .fallback = "0"},
    {CHOICE(mode, "rounds"), .choices = pack_mode_names},
    {LIST(waves, TABLE_WAVES)},
    {AS("backend_only", shown.backend_only, COLUMN_FLAG), .fallback = "false"},
    {GUARD(condition), .flags = COLUMN_PROFILE | COLUMN_OWNED},
    {AS("cost", shown.cost, COLUMN_AMOUNTS)},
    {AS("max_players", shown.seats_max, COLUMN_INTEGER), WITHIN(1, PACK_SEATS_MAX),
     .fallback = "8"},
    {INTEGER(max_units, 1, BATTLE_UNITS_MAX)},
    {AS("formation", formations[0], COLUMN_ROW), .table = TABLE_FORMATIONS},
    {AS("enemy_formation", formations[1], COLUMN_ROW), .table = TABLE_FORMATIONS},
    {COLUMN(width, COLUMN_NUMBER), ABOVE_ZERO(PACK_GROUND_MAX), .fallback = "100"},
    {COLUMN(height, COLUMN_NUMBER), ABOVE_ZERO(PACK_GROUND_MAX), .fallback = "100"},
    {CHOICE(grid, "none"), .choices = pack_grid_names},
    {COLUMN(map, COLUMN_DRAWING), .length_max = PACK_MAP_SIDE_MAX},
    {LIST(terrain, TABLE_STATUSES), .flags = COLUMN_DISTINCT},
    {LIST(statuses, TABLE_STATUSES)},
    {LIST(side_statuses, TABLE_STATUSES)},
    {CHOICE(first_side, "none"), ONE_OF(EACH_STAGE_FIRST)},
    {CHOICE(ties, "side"), ONE_OF(EACH_STAGE_TIES)},
    {FORMULA(turn_order), .fallback = "it.speed", .flags = COLUMN_NO_DICE | COLUMN_IT},
    {FLAG(resort, false)},
    {COLUMN(round_time, COLUMN_NUMBER), ABOVE_ZERO(TIME_MAX), .fallback = "100"},
    {COLUMN(first_round_time, COLUMN_NUMBER), ABOVE_ZERO(TIME_MAX)},
    {COLUMN(tick, COLUMN_NUMBER), ABOVE_ZERO(TIME_MAX)},
    {COLUMN(jitter, COLUMN_NUMBER), WITHIN(0, 1), .fallback = "0"},
    {INTEGER(forecast, 0, PACK_FORECAST_MAX), .fallback = "8"},
    {CONDITION(victory), .fallback = "false", .flags = COLUMN_NO_DICE},
    {CONDITION(defeat), .fallback = "false", .flags = COLUMN_NO_DICE},
    {CHOICE(both_fall, "draw"), ONE_OF(EACH_OUTCOME)},
    {CHOICE(at_cap, "draw"), ONE_OF(EACH_OUTCOME)},
    {INTEGER(round_cap, 1, PACK_ROUNDS_MAX), .fallback = "100"},
    {INTEGER(max_summons, 0, BATTLE_UNITS_MAX), .fallback = "8"},
    {INTEGER(max_statuses, 1, STAGE_STATUSES_MAX)},
    {INTEGER(max_skills, 1, PACK_KNOWN_SKILLS_MAX)},
    {INTEGER(max_free_actions, 0, PACK_FREE_ACTIONS_MAX), .fallback = "8"},
    {COLUMN(rewards, COLUMN_PRICES), .flags = COLUMN_REWARD | COLUMN_GIVES},
    {LIST(drops, TABLE_DROPS)},
    {AS("level", shown.level, COLUMN_INTEGER), WITHIN(1, PACK_LEVEL_MAX)},
    {AS("allow_items", shown.allows_items, COLUMN_FLAG), .fallback = "true"},
    {FAIR_PLAY("turn_seconds", turn, COLUMN_NUMBER), ABOVE_ZERO(WAIT_SECONDS_MAX)},
    {FAIR_PLAY("bank_seconds", bank, COLUMN_NUMBER), ABOVE_ZERO(WAIT_SECONDS_MAX)},
    {FAIR_PLAY("hurry_seconds", hurry, COLUMN_NUMBER), ABOVE_ZERO(WAIT_SECONDS_MAX),
     .fallback = "5"},
    {FAIR_PLAY("forfeit_seconds", forfeit, COLUMN_NUMBER), ABOVE_ZERO(WAIT_SECONDS_MAX)},
    {FAIR_PLAY("idle_after", idle_after, COLUMN_INTEGER), WITHIN(0, USES_MAX), .fallback = "2"},
    {FAIR_PLAY("pause_windows", pause_windows, COLUMN_INTEGER), WITHIN(0, USES_MAX),
     .fallback = "10"},
    {FAIR_PLAY("pays_from_round", pays_from_round, COLUMN_INTEGER), WITHIN(1, PACK_ROUNDS_MAX),
     .fallback = "3"},
    {FAIR_PLAY("challenge_stakes", challenge_stakes, COLUMN_FLAG), .fallback = "false"},
    {MAP(spends, TABLE_VARIABLES), .flags = COLUMN_PROFILE | COLUMN_OWNED},
    {MAP(sets, TABLE_VARIABLES), .flags = COLUMN_SETS | COLUMN_NO_DICE},
    {FORMULA(starting_hp), .flags = COLUMN_NO_DICE},
    {FORMULA(unit_exp), .flags = COLUMN_REWARD | COLUMN_NO_DICE},
};
#undef ROW

#define ROW wave_row
static const schema_column waves[] = {
    {LIST(units, TABLE_UNITS), .flags = COLUMN_REQUIRED, .length_max = SIDE_UNITS_MAX},
    {FORMULA(level), .fallback = "1", .flags = COLUMN_PROFILE},
};
#undef ROW

#define ROW formation_row
static const schema_column formations[] = {
    {COLUMN(x, COLUMN_NUMBERS), WITHIN(-PACK_GROUND_MAX / 2, PACK_GROUND_MAX / 2),
     .flags = COLUMN_REQUIRED, .length_max = BATTLE_UNITS_MAX},
    {COLUMN(y, COLUMN_NUMBERS), WITHIN(-PACK_GROUND_MAX / 2, PACK_GROUND_MAX / 2),
     .flags = COLUMN_REQUIRED, .length_max = BATTLE_UNITS_MAX},
};
#undef ROW

#define ROW drop_row
static const schema_column drops[] = {
    {FORMULA(chance), .fallback = "1", .flags = COLUMN_REWARD},
    {COLUMN(asset, COLUMN_ASSET), .flags = COLUMN_GIVES},
    {FORMULA(count), .fallback = "1", .flags = COLUMN_REWARD},
    {LIST(one_of, TABLE_DROPS)},
    {INTEGER(weight, 0, PRIORITY_MAX), .fallback = "1"},
    {AS("else", otherwise, COLUMN_ROW), .table = TABLE_DROPS},
};
#undef ROW
