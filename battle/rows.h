// What a pack holds: a struct for each table of docs/tables.md. The compiler fills in a member for
// each column, and then those marked as derived. An empty formula or reference is NULL.
#pragma once

#include "base/language.h"
#include "base/word_list.h"
#include "battle/choices.h"
#include "battle/formula.h"
#include "battle/roster.h"
#include "battle/tags.h"
#include "battle/variables.h"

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

// The slots of the built-in stats and resources.
enum {
    STAT_MAX_HP = 0,
    STAT_SPEED = 1,
    UNIT_HP = 0,
    SKILL_COOLDOWN = 0,
    SKILL_COMBO = 1,
    SKILL_BUILT_INS = 2,
    STATUS_STACKS = 0,
    STATUS_DURATION = 1,
    STATUS_VALUE = 2,
};

typedef struct stat_row {
    row_head head;
    fixed fallback;
    fixed min;
    fixed max;
    fixed_rounding rounding;
    visibility visible;
    bool percent;

    int slot; // Derived: its place among a unit's stats.
} stat_row;

typedef struct resource_row {
    row_head head;
    resource_scope scope;
    const formula *min;
    const formula *max;
    const formula *initial;
    visibility visible;

    int slot; // Derived: its place among those of its scope.
    bool built_in;
    bool is_sparse; // Its scope has many, so only a battle that can reach it keeps it.
} resource_row;

// The resources of one scope that a pack has, or that a battle keeps: see state/resources.h.
typedef struct resource_list {
    size_t width; // How many numbers a holder has.
    size_t count;
    const resource_row *const *at;
    const uint16_t *places; // By slot, where each lies. NULL if that is always at its slot.
} resource_list;

static inline bool resource_is_cooldown(const resource_row *row) {
    return row->scope == SCOPE_SKILL && row->slot == SKILL_COOLDOWN;
}

typedef struct param_row {
    row_head head;
    fixed fallback;
    bool percent;
} param_row;

typedef struct formula_row {
    row_head head;
    const formula *value;
} formula_row;

typedef struct lookup_row {
    row_head head;
    number_list keys;
    number_list values;
} lookup_row;

typedef struct element_row {
    row_head head;
    row_map against;

    int tag; // Derived.
} element_row;

struct unit_row {
    row_head head;
    unit_kind kind;
    row_map stats;
    skill_list skills;
    skill_list deck;
    status_list passives;
    const ai_row *ai;
    tag_set tags;
    bool essential;
    bool shows_intent;
    battle_amounts unlock_cost;
    row_map rolls;
    const formula *exp_needed;
    int max_level;

    // Derived.
    const formula *const *stats_by_slot;
    ai_rule_list rules; // Those of its AI that can be about its own skills or an item's.
    bool resets_combos; // One of its skills, or a common one, has `combo_resets`.
    bool cuts_in;       // The same, for `out_of_turn`.
};

struct ai_rule_row {
    row_head head;
    const skill_row *skill;
    skill_slot slot;
    const formula *condition;
    int priority;
    const formula *weight;
    const formula *target;
    int option;
};

struct ai_row {
    row_head head;
    ai_rule_list rules; // By priority, highest first, and then as listed.
    int window;
};

typedef struct shape_columns {
    shape_kind kind;
    const formula *radius;
    const formula *length;
    const formula *width;
    const formula *angle;
} shape_columns;

typedef enum area_anchor {
    ANCHOR_UNKNOWN,
    ANCHOR_CASTER,
    ANCHOR_AIM,
} area_anchor;

// The ground that a skill covers. A rectangle or sector starts at the caster and faces the aim, and
// a rectangle with no length reaches the aim.
typedef struct skill_area {
    shape_columns shape; // SHAPE_NONE if it has none that can be drawn beforehand.
    area_anchor anchor;
    const skill_row *part; // The skill or step whose parameters its measures read.
} skill_area;

// Whether a skill can be used is asked most, so what answers that comes first.
struct skill_row {
    row_head head;
    unsigned blocked_by; // Derived: a bit for each restriction.
    skill_aim aim;
    row_map cost;
    const item_row *item; // Derived: what using it spends.
    const formula *available;
    bool while_casting;

    // Derived.
    bool is_learnt;       // By some unit.
    bool is_step;         // Of some tree.
    bool has_plain_cost;  // Set amounts of a unit's resources, which may fall to 0.
    bool has_plain_terms; // Only a plain cost, a cooldown or a restriction can stand in its way.
    bool has_shared_cost; // Of a resource of a player, a side or the battle.
    bool has_own_targets; // It is aimed at a unit, but not simply at any enemy in sight.
    bool is_instant;      // An action with nothing before its one release, and nothing after.

    bool free;
    bool out_of_turn;
    skill_slot slot;
    tag_set tags;
    row_map params;
    effect_list effects;
    const formula *condition;
    row_map gain;
    const formula *cooldown;
    const formula *priority;
    const formula *wait;
    const formula *targets;
    const formula *range;
    const formula *squares;
    tag_list options;
    lost_target lost_target;
    skill_kind kind;
    skill_list steps;
    bool combo_resets;
    const formula *windup;
    number_list releases;
    const formula *channel;
    const formula *interval;
    const formula *recovery;
    effect_list on_windup;
    effect_list on_recovery;
    effect_list on_interrupt;
    bool tracking;
    bool unstoppable;
    int max_level;
    row_map upgrade_cost;
    bool learnable;

    // Derived.
    skill_area area;
};

typedef struct skill_slot_row {
    row_head head;
    row_map cost;
    row_map gain;
} skill_slot_row;

typedef struct selector_row {
    row_head head;
    const formula *pool;
    bool self;
    const formula *filter;
    shape_columns shape;
    const formula *origin;
    const formula *toward;
    selector_order order;
    const formula *by;
    const formula *count;
    bool repeats;

    bool is_spatial; // Derived: it has a shape, a measure or an origin, or goes by distance.
} selector_row;

typedef struct step_row {
    row_head head;
    const formula *condition;
    row_map values;
    const formula *miss;
    const formula *crit;
    const formula *amount;
    bool once;
} step_row;

typedef struct pipeline_row {
    row_head head;
    pipeline_kind kind;
    PACK_LIST(const step_row *) steps;
    tag_set tags;

    bool shares;          // Derived: some step is `once`.
    bool weighs_elements; // Derived: some step reads `matchup`.
} pipeline_row;

#define PROJECTILE_WIDTH FIXED_ONE // Of one that gives none.

typedef struct projectile_row {
    row_head head;
    projectile_path path;
    const formula *speed;
    bool homing;
    const formula *range;
    const formula *width;
    const formula *pierce;
    const formula *hits;
    effect_list effects;
    effect_list on_end;
} projectile_row;

typedef struct field_row {
    row_head head;
    shape_columns shape;
    const formula *duration;
    const formula *interval;
    const formula *affects;
    effect_list on_start;
    effect_list on_tick;
    effect_list on_end;
} field_row;

struct effect_row {
    row_head head;
    effect_kind kind;
    const formula *target;
    const formula *source;
    const formula *condition;
    tag_set tags;
    const formula *amount;
    const pipeline_row *pipeline;
    row_map values;
    const resource_row *resource;
    const formula *to;
    const status_row *status;
    const formula *copy_of;
    const formula *duration;
    const formula *stacks;
    tag_set with_tags;
    const formula *count;
    end_reason reason;
    const skill_row *skill;
    const formula *found_skills; // In place of `skill`, if that cell is a formula.
    skill_pile pile;
    bool pay;
    skill_list skills;
    bool force;
    const formula *time;
    const formula *absorb;
    const formula *crit;
    const formula *miss;
    const formula *redirect;
    const char *text;
    const unit_row *unit;
    const formula *level;
    const formula *at;
    bool controlled;
    const formula *distance;
    const formula *gap;
    bool jump;
    const projectile_row *projectile;
    const field_row *field;
    battle_outcome outcome;
    effect_list effects;
    effect_list otherwise;
    const formula *from;
    const formula *at_least;
    const formula *by;
    const formula *choosers;
    chooser_kind per;
};

typedef struct modifier_row {
    row_head head;
    const stat_row *stat;
    const param_row *param;
    const skill_row *skill;
    tag_set with_tags;
    modifier_kind kind;
    const formula *value;
    const formula *condition;

    bool is_volatile; // Derived.
} modifier_row;

typedef struct trigger_row {
    row_head head;
    trigger_event_kind on;
    trigger_when when;
    trigger_watch watch;
    tag_set with_tags;
    tag_set without_tags;
    const stat_row *stat;
    const resource_row *resource;
    const status_row *status;
    const formula *condition;
    int priority;
    int cooldown;
    int max_uses;
    trigger_period per;
    bool while_dead;
    tag_set tags;
    effect_list effects;
} trigger_row;

struct status_row {
    row_head head;
    tag_set tags;
    visibility visible;
    const formula *duration;
    status_clock clock;
    fixed interval;
    status_merge merge;
    bool per_source;
    const formula *max_stacks;
    bool dispellable;
    bool control;
    bool keep_on_death;
    const formula *condition;
    const formula *lasts_while;
    status_affects affects;
    PACK_LIST(const modifier_row *) modifiers;
    unsigned restrictions; // A bit for each.
    const formula *forced_target;
    int priority;
    PACK_LIST(const trigger_row *) triggers;
    int cooldown;
    int max_uses;
    effect_list on_start;
    effect_list on_tick;
    effect_list on_expire;
    effect_list on_end;
    const char *symbol;
    int move_cost;
    unsigned blocks; // A bit for each blockage.

    // Derived.
    bool modifies;          // Stats or restrictions...
    bool is_volatile;       // ...in a way that can change while the status stays the same.
    bool depends_on_battle; // It is volatile, or has a condition.
    bool modifies_params;
    uint32_t hears[WHENS];                  // A bit for each trigger_event_kind.
    bool watches_others;                    // Some trigger watches more than its holder.
    uint64_t watched_stats;                 // A bit for each slot.
    int8_t limit_of[PACK_TRIGGERS_MAX + 1]; // Where each trigger, and last the status, counts uses.
};

typedef struct wave_row {
    row_head head;
    unit_list units;
    const formula *level;
} wave_row;

typedef struct formation_row {
    row_head head;
    number_list x;
    number_list y;
} formation_row;

struct drop_row {
    row_head head;
    const formula *chance;
    const char *asset;
    const formula *count;
    drop_list one_of;
    int weight;
    const drop_row *otherwise;
};

// A place on a grid, or beyond its edge. Both count from 1, but `halves` in half columns.
typedef struct grid_spot {
    int halves;
    int row;
} grid_spot;

typedef struct grid_square {
    grid_spot spot;
    const status_row *terrain;
} grid_square;

// In place of a square's number.
enum {
    GRID_WALL = -1,
    GRID_GAP = -2,
};

// A stage's map. Its squares are numbered from 0, in the order of reading. It is empty off a grid.
typedef struct grid_layout {
    int width;
    text_list rows;         // With `.` for every square.
    const int16_t *numbers; // For each place in those.
    const grid_square *squares;
    int square_count;
    size_t terrain_count;
    PACK_LIST(uint8_t) starts[BATTLE_SIDES]; // The square of each slot.
} grid_layout;

typedef struct stage_row {
    row_head head;
    int order;
    stage_mode mode;
    grid_kind grid;
    PACK_LIST(const wave_row *) waves;
    const formula *condition;
    int max_units;
    const formation_row *formations[BATTLE_SIDES];
    fixed width;
    fixed height;
    text_list map;
    status_list terrain;
    status_list statuses;
    status_list side_statuses;
    stage_first first_side;
    stage_ties ties;
    const formula *turn_order;
    bool resort;
    fixed round_time;
    fixed first_round_time;
    fixed tick;
    fixed jitter;
    int forecast;
    const formula *victory;
    const formula *defeat;
    battle_outcome both_fall;
    battle_outcome at_cap;
    int round_cap;
    int max_summons;
    int max_statuses;
    int max_skills;
    int max_free_actions;
    row_map rewards;
    drop_list drops;
    row_map spends;
    row_map sets;
    const formula *starting_hp;
    const formula *unit_exp;
    battle_stage shown;

    PACK_LIST(const char *) assets; // Derived: all that it can give.
    grid_layout layout;             // Derived.
} stage_row;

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

struct battle_pack {
    row_list tables[PACK_TABLES];
    tag_book tags;
    PACK_LIST(const char *) languages; // In order: all that some row is translated to.
    char hash[PACK_HASH_SIZE];

    // Derived.
    const game_row *game;
    PACK_LIST(const stat_row *) stats;         // By slot.
    resource_list resources[SCOPES];           // By slot.
    PACK_LIST(const stage_row *) stages;       // As they are listed.
    PACK_LIST(const exchange_row *) exchanges; // Likewise.
    number_list level_exp;                     // Whole points, from level 1.
    effect_list effect_lists;                  // Every row's lists lie within this one.
    word_list words;
    battle_builds starter_units;
    PACK_LIST(variable_read) variable_reads; // By formulas that battles work out.
    size_t status_limits;                    // The most counts of uses that any status needs.
    size_t summon_skills;                    // The most that a unit which can be summoned has.
    size_t summon_passives;                  // Likewise.
    tag_set element_tags;
    const resource_set *reach; // Of every battle. NULL in a game of few resources.
    bool has_captures;         // Some effect is a `capture`.
    bool changes_units;        // A battle's end can, so setups must say which instances fight.
    bool has_cooldowns;        // Something can start one.
    bool items_cut_in;         // Some item's skill has `out_of_turn`.
    bool has_intents;          // Some unit has `shows_intent`.
    bool reads_last_commands;  // Some formula does, so snapshots must hold them.
    bool reads_all_skills;     // Some formula does, so any skill can come into any battle.
    unsigned needs;            // Of every battle.
};

// The row's texts for a reader of that language: each from the nearest translation that has it, or
// else as the tables first give it.
row_texts pack_texts(const row_head *row, const language_tag *language);

// A row by its id, or by its index; NULL if there is none.
const void *pack_find(const battle_pack *pack, pack_table which, const char *id);

static inline const void *pack_row(const battle_pack *pack, pack_table which, size_t index) {
    return index < pack->tables[which].count ? pack->tables[which].at[index] : NULL;
}

// The hero or pet that an asset's name stands for where it is given, or NULL. Gold, experience and
// items go first.
const unit_row *pack_given_unit(const battle_pack *pack, const char *asset);

int pack_find_tag(const battle_pack *pack, const char *name);

// The value under a row, or NULL.
static inline const formula *pack_map_find(row_map map, const void *row) {
    for (size_t i = 0; i < map.count; i++) {
        if (map.at[i].row == row) {
            return map.at[i].value;
        }
    }
    return NULL;
}

// The area of `part`, which is the skill `root` or one of its steps.
skill_area skill_area_find(const skill_row *root, const skill_row *part);

// A stat's value within its bounds and rounding.
static inline fixed pack_bound_stat(const stat_row *stat, fixed value) {
    value = fixed_round(fixed_clamp(value, stat->min, stat->max), stat->rounding);
    return stat->slot == STAT_MAX_HP ? fixed_max(value, FIXED_ONE) : value;
}

// Whether the rule can choose the skill. One that names neither a skill nor a slot leaves items and
// other commands alone.
static inline bool pack_rule_is_about(const ai_rule_row *rule, const skill_row *skill) {
    if (rule->skill != NULL) {
        return rule->skill == skill;
    }
    return rule->slot != SLOT_UNSET ? rule->slot == skill->slot
                                    : skill->slot != SLOT_ITEM && skill->slot != SLOT_OTHER;
}
