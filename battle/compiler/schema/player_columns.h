// The columns that fill battle/player_rows.h. Only schema.c includes this.
#pragma once

#include "battle/compiler/schema/notation.h"

#define ROW game_row
static const schema_column game[] = {
    {NAME},
    {LIST(starter_units, TABLE_UNITS), .flags = COLUMN_DISTINCT | COLUMN_MENTIONS},
    {COLUMN(starter_assets, COLUMN_AMOUNTS), .flags = COLUMN_GIVES},
    {INTEGER(max_heroes, 1, SIDE_UNITS_MAX), .fallback = "1"},
    {INTEGER(max_pets, 0, SIDE_UNITS_MAX), .fallback = "1"},
    {LIST(common_skills, TABLE_SKILLS), .flags = COLUMN_DISTINCT,
     .length_max = PACK_COMMON_SKILLS_MAX},
    {REFERENCE(ai, TABLE_AI)},
    {COLUMN(reset_hour, COLUMN_NUMBER), .max = 24 * FIXED_ONE - 1, .fallback = "0"},
    {CHOICE(reset_day, "monday"), ONE_OF(EACH_WEEKDAY)},
    {INTEGER(max_collection, 1, PACK_COLLECTION_MAX), .fallback = "1000"},
};
#undef ROW

#define ROW level_row
static const schema_column levels[] = {
    {COLUMN(exp, COLUMN_NUMBER), .max = FIXED_MAX, .flags = COLUMN_REQUIRED | COLUMN_WHOLE},
};
#undef ROW

#define ROW item_row
static const schema_column items[] = {
    {NAME},
    {DESCRIPTION},
    {CUE},
    {REFERENCE(skill, TABLE_SKILLS)},
    {INTEGER(bag_limit, 0, USES_MAX), .fallback = "10"},
    {REFERENCE(gear_slot, TABLE_GEAR_SLOTS)},
    {LIST(statuses, TABLE_STATUSES)},
    {ROLLS},
};
#undef ROW

#define ROW row_head
static const schema_column gear_slots[] = {
    {COLUMN(name, COLUMN_TEXT)},
};
#undef ROW

#define ROW companion_row
static const schema_column companions[] = {
    {NAME},
    {AS("portrait", shown.portrait, COLUMN_TEXT)},
    {LIST(units, TABLE_UNITS), .flags = COLUMN_REQUIRED | COLUMN_DISTINCT},
};
#undef ROW

#define ROW queue_row
static const schema_column queues[] = {
    {NAME},
    {REFERENCE(stage, TABLE_STAGES), .flags = COLUMN_REQUIRED},
    {AS("seats", shown.seats, COLUMN_INTEGER), WITHIN(1, PACK_SEATS_MAX), .fallback = "1"},
    {AS("ranked", shown.ranked, COLUMN_FLAG), .fallback = "false"},
    {AS("window", shown.window, COLUMN_INTEGER), WITHIN(0, RATING_MAX), .fallback = "100"},
    {AS("widen_per_second", shown.window_per_second, COLUMN_INTEGER), WITHIN(0, RATING_MAX),
     .fallback = "10"},
    {AS("max_window", shown.window_max, COLUMN_INTEGER), WITHIN(1, RATING_MAX)},
    {COLUMN(fill_after_seconds, COLUMN_NUMBER), ABOVE_ZERO(WAIT_SECONDS_MAX)},
    {AS("rated_per_day", shown.rated_per_day, COLUMN_INTEGER), WITHIN(0, USES_MAX),
     .fallback = "3"},
    {AS("leave_wait_seconds", shown.leave_wait, COLUMN_NUMBER), WITHIN(0, WAIT_SECONDS_MAX),
     .fallback = "60"},
    {AS("max_leave_wait_seconds", shown.leave_wait_max, COLUMN_NUMBER), WITHIN(0, WAIT_SECONDS_MAX),
     .fallback = "3600"},
    {LIST(seasons, TABLE_SEASONS), .flags = COLUMN_DISTINCT},
};
#undef ROW

#define ROW season_row
static const schema_column seasons[] = {
    {NAME},
    {COLUMN(ends, COLUMN_TEXT), .flags = COLUMN_REQUIRED},
    {COLUMN(keep, COLUMN_NUMBER), WITHIN(0, 1), .fallback = "0.5"},
    {LIST(rewards, TABLE_SEASON_REWARDS), .flags = COLUMN_DISTINCT,
     .length_max = PACK_SEASON_REWARDS_MAX},
};
#undef ROW

#define ROW season_reward_row
static const schema_column season_rewards[] = {
    {INTEGER(rank, 1, RANK_MAX)},
    {COLUMN(top_percent, COLUMN_NUMBER), ABOVE_ZERO(100)},
    {INTEGER(min_battles, 0, USES_MAX), .fallback = "5"},
    {COLUMN(assets, COLUMN_AMOUNTS), .flags = COLUMN_REQUIRED | COLUMN_GIVES,
     .length_max = PACK_SEASON_REWARDS_MAX},
};
#undef ROW

#define ROW variable_row
#define WHOLE(member, value)                                                                       \
    COLUMN(member, COLUMN_NUMBER), ANY_SIZE, .flags = COLUMN_WHOLE, .fallback = (value)
static const schema_column variables[] = {
    {NAME},
    {DESCRIPTION},
    {CHOICE(scope, "player"), ONE_OF(EACH_VARIABLE_SCOPE)},
    {WHOLE(min, "0")},
    {FORMULA(max), .flags = COLUMN_PROFILE},
    {WHOLE(initial, "0")},
    {INTEGER(refill_seconds, 1, REFILL_SECONDS_MAX)},
    {WHOLE(refill_amount, "1")},
    {FORMULA(refill_to), .flags = COLUMN_PROFILE},
    {CHOICE(reset, "never"), ONE_OF(EACH_VARIABLE_RESET)},
    {FLAG(hidden, false)},
};
#undef ROW

#define ROW exchange_row
#define PUBLISHED (COLUMN_PROFILE | COLUMN_OWNED | COLUMN_NO_DICE)
static const schema_column exchanges[] = {
    {NAME},
    {DESCRIPTION},
    {CUE},
    {INTEGER(order, -PRIORITY_MAX, PRIORITY_MAX), .fallback = "0"},
    {COLUMN(group, COLUMN_TEXT)},
    {GUARD(condition), .flags = PUBLISHED},
    {COLUMN(cost, COLUMN_PRICES), .flags = PUBLISHED},
    {MAP(spends, TABLE_VARIABLES), .flags = PUBLISHED},
    {COLUMN(gives, COLUMN_PRICES), .flags = COLUMN_GIVES | PUBLISHED},
    {LIST(drops, TABLE_DROPS), .length_max = PACK_EXCHANGE_DROPS_MAX},
    {MAP(sets, TABLE_VARIABLES), .flags = PUBLISHED | COLUMN_SETS},
    {CHOICE(about, "player"), ONE_OF(EACH_EXCHANGE_SUBJECT)},
    {LIST(units, TABLE_UNITS), .flags = COLUMN_DISTINCT | COLUMN_MENTIONS},
    {FORMULA(unit_exp), .flags = PUBLISHED},
    {REFERENCE(becomes, TABLE_UNITS)},
    {REFERENCE(teaches, TABLE_SKILLS)},
    {REFERENCE(raises, TABLE_SKILLS), .flags = COLUMN_MENTIONS},
    {FLAG(releases, false)},
};
#undef ROW

#define EACH_WORD_ACTION(X) X(WORD_ALLOW, "allow"), X(WORD_MASK, "mask"), X(WORD_REFUSE, "refuse")
#define WORD_ACTION(title, use)                                                                    \
    AS(title, listed.actions[use], COLUMN_CHOICE), ONE_OF(EACH_WORD_ACTION)

#define ROW word_row
static const schema_column words[] = {
    {AS("text", listed.text, COLUMN_TEXT)},
    {AS("anywhere", listed.anywhere, COLUMN_FLAG), .fallback = "false"},
    {WORD_ACTION("chat", WORD_IN_CHAT), .fallback = "mask"},
    {WORD_ACTION("names", WORD_IN_NAMES), .fallback = "refuse"},
};
#undef ROW
