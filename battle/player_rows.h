// The rows about players between battles: what they keep, trade and are ranked by. See rows.h.
#pragma once

#include "base/word_list.h"
#include "battle/stage_rows.h"
#include "battle/variables.h"

typedef struct game_row {
    row_head head;
    unit_list starter_units;
    battle_amounts starter_assets;
    int max_heroes;
    int max_pets;
    int max_collection;
    skill_list common_skills;
    const ai_row *ai;
    fixed reset_hour;
    weekday reset_day;
} game_row;

typedef struct level_row {
    row_head head;
    fixed exp;
} level_row;

struct item_row {
    row_head head;
    const skill_row *skill;
    int bag_limit;
    const row_head *gear_slot;
    status_list statuses;
    row_map rolls;
};

typedef struct companion_row {
    row_head head;
    unit_list units;
    battle_companion shown;
} companion_row;

typedef struct season_reward_row {
    row_head head;
    int rank;
    fixed top_percent;
    int min_battles;
    battle_amounts assets;
} season_reward_row;

typedef struct season_row {
    row_head head;
    const char *ends;
    fixed keep;
    PACK_LIST(const season_reward_row *) rewards;

    int64_t ends_unix_ms; // Derived.
} season_row;

typedef struct queue_row {
    row_head head;
    const stage_row *stage;
    fixed fill_after_seconds;
    PACK_LIST(const season_row *) seasons; // In the order of their ends.
    battle_queue shown;
} queue_row;

typedef struct exchange_row {
    row_head head;
    int order;
    const char *group;
    const formula *condition;
    row_map cost;
    row_map spends;
    row_map gives;
    drop_list drops;
    row_map sets;
    exchange_subject about;
    unit_list units;
    const formula *unit_exp;
    const unit_row *becomes;
    const skill_row *teaches;
    const skill_row *raises;
    bool releases;

    drop_list reached; // Derived: all that `drops` lead to, each before those that it names.
} exchange_row;

typedef struct variable_row {
    row_head head;
    variable_scope scope;
    fixed min;
    const formula *max;
    fixed initial;
    int refill_seconds;
    fixed refill_amount;
    const formula *refill_to;
    variable_reset reset;
    bool hidden;

    // Derived: the table that it has a value for each row of, or PACK_TABLES.
    pack_table holders;
    size_t holder_count;
} variable_row;

// One value that a formula reads.
typedef struct variable_read {
    const variable_row *row;
    const char *holder; // An id, VARIABLE_TOTAL, or NULL for the one at hand.
} variable_read;

// What a value, or a total, is until something is written.
static inline int64_t variable_start(const variable_row *row, const char *holder) {
    bool is_total = holder != NULL && holder[0] == VARIABLE_TOTAL[0];
    return fixed_saturate((fixed_wide)row->initial * (is_total ? row->holder_count : 1)) /
           FIXED_ONE;
}

typedef struct word_row {
    row_head head;
    listed_word listed;
} word_row;
