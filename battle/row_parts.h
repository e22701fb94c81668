// What the rows of all tables are made of, and their limits. See rows.h.
#pragma once

#include "base/language.h"
#include "battle/choices.h"
#include "battle/formula.h"
#include "battle/roster.h"
#include "battle/tags.h"

enum {
    PACK_STATS_MAX = 64,
    PACK_VARIABLES_MAX = 256,
    PACK_SCOPE_RESOURCES_MAX = 256,  // Beside those that are built in.
    PACK_FEW_RESOURCES = 32,         // In a scope with no more in all, every holder has them all.
    PACK_PASSING_RESOURCES_MAX = 16, // Of scope `event`, and of scope `local`.
    PACK_LIST_MAX = 256,
    PACK_UNIT_SKILLS_MAX = 100,  // With its deck.
    PACK_KNOWN_SKILLS_MAX = 127, // In a battle, with those that are common or granted.
    PACK_FREE_ACTIONS_MAX = 1000,
    PACK_COMMON_SKILLS_MAX = 8,
    PACK_LEARNED_SKILLS_MAX = 16,
    PACK_ROLLS_MAX = 12,
    PACK_COLLECTION_MAX = 5000,
    PACK_TRIGGERS_MAX = 16,
    PACK_STEPS_MAX = 32,
    PACK_EXCHANGE_DROPS_MAX = 16,
    PACK_DROPS_REACHED_MAX = 1000, // By one stage or exchange.
    PACK_TREE_DEPTH_MAX = 4,
    PACK_SEATS_MAX = BATTLE_SEATS_MAX / BATTLE_SIDES,
    PACK_FORECAST_MAX = 32,
    PACK_ROUNDS_MAX = 10000,
    PACK_LEVEL_MAX = 10000,
    PACK_GROUND_MAX = 10000, // Metres across.
    PACK_MAP_SIDE_MAX = 26,
    PACK_SQUARES_MAX = 256,       // So that they fit in a group.
    PACK_SEASON_REWARDS_MAX = 16, // Of a season; and the assets of each.
    PACK_HASH_SIZE = 33,
};

typedef enum pack_table {
    TABLE_STATS,
    TABLE_RESOURCES,
    TABLE_PARAMS,
    TABLE_FORMULAS,
    TABLE_LOOKUPS,
    TABLE_ELEMENTS,
    TABLE_UNITS,
    TABLE_AI,
    TABLE_AI_RULES,
    TABLE_SKILLS,
    TABLE_SKILL_SLOTS,
    TABLE_SELECTORS,
    TABLE_EFFECTS,
    TABLE_PIPELINES,
    TABLE_PIPELINE_STEPS,
    TABLE_PROJECTILES,
    TABLE_FIELDS,
    TABLE_STATUSES,
    TABLE_MODIFIERS,
    TABLE_TRIGGERS,
    TABLE_STAGES,
    TABLE_WAVES,
    TABLE_FORMATIONS,
    TABLE_DROPS,
    TABLE_GAME,
    TABLE_LEVELS,
    TABLE_ITEMS,
    TABLE_GEAR_SLOTS,
    TABLE_COMPANIONS,
    TABLE_QUEUES,
    TABLE_SEASONS,
    TABLE_SEASON_REWARDS,
    TABLE_VARIABLES,
    TABLE_EXCHANGES,
    TABLE_WORDS,
    PACK_TABLES,
} pack_table;

// What a row is called and says in one language. The texts are NULL where it has none.
typedef struct row_texts {
    const char *language; // A tag of base/language.h.
    const char *name;
    const char *description;
    const char *const *descriptions; // A skill's for each level; NULL unless they differ.
    struct row_texts *next;
} row_texts;

// A bit for each resource's index. The last word leaves room for those that are built in.
typedef struct resource_set {
    uint64_t words[SCOPES * PACK_SCOPE_RESOURCES_MAX / 64 + 1];
} resource_set;

// In these two, NULL is the empty set.
static inline bool resource_set_has(const resource_set *set, int index) {
    return set != NULL && (set->words[index / 64] >> (index % 64) & 1) != 0;
}

// Returns whether the set grew.
static inline bool resource_set_join(resource_set *set, const resource_set *more) {
    uint64_t added = 0;
    for (size_t i = 0; more != NULL && i < COUNT_OF(set->words); i++) {
        added |= more->words[i] & ~set->words[i];
        set->words[i] |= more->words[i];
    }
    return added != 0;
}

// Every row begins with this. The texts are NULL where they are empty, but `name` is then the id.
typedef struct row_head {
    const char *id;
    const char *name;
    const char *description;
    const char *const *descriptions; // As in row_texts.
    row_texts *translations;         // In the order of their tags.
    const char *cue;
    int index;                 // Rows are in the order of their ids.
    unsigned needs;            // Derived from all that it leads to.
    const resource_set *reach; // Likewise, in a game of many resources: those that it can use.
} row_head;

#define PACK_LIST(type)                                                                            \
    struct {                                                                                       \
        type const *at;                                                                            \
        size_t count;                                                                              \
    }

typedef struct map_entry {
    const char *key;
    const void *row; // The key as a row, if the map has such keys...
    int tag;         // ...or as a tag.
    const formula *value;
} map_entry;

typedef struct ai_row ai_row;
typedef struct ai_rule_row ai_rule_row;
typedef struct drop_row drop_row;
typedef struct effect_row effect_row;
typedef struct item_row item_row;
typedef struct skill_row skill_row;
typedef struct status_row status_row;
typedef struct unit_row unit_row;

typedef PACK_LIST(const row_head *) row_list;
typedef PACK_LIST(const ai_rule_row *) ai_rule_list;
typedef PACK_LIST(const drop_row *) drop_list;
typedef PACK_LIST(const effect_row *) effect_list;
typedef PACK_LIST(const skill_row *) skill_list;
typedef PACK_LIST(const status_row *) status_list;
typedef PACK_LIST(const unit_row *) unit_list;
typedef PACK_LIST(fixed) number_list;
typedef PACK_LIST(const char *) text_list;
typedef PACK_LIST(map_entry) row_map;

// The value under a row, or NULL.
static inline const formula *pack_map_find(row_map map, const void *row) {
    for (size_t i = 0; i < map.count; i++) {
        if (map.at[i].row == row) {
            return map.at[i].value;
        }
    }
    return NULL;
}
