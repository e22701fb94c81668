// The rows of units, and of all that they can do or be under in a battle. See rows.h.
#pragma once

#include "battle/row_parts.h"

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
    const formula *starting_level;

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
