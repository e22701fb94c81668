// Every choice that a column offers, declared once. EACH_NAME(X) lists X(constant, name), where the
// name is how tables and events spell it; the enum and the list of names are both made from that.
// Snapshots hold some of these numbers and packs' hashes depend on the order of the restrictions,
// so a new choice goes at the end of its list.
#pragma once

#include <stdbool.h>

#define CHOICE_CONSTANT(constant, ...) constant
#define CHOICE_NAME(constant, name, ...) [constant] = (name)

// A third argument names a last constant, which counts the choices.
#define CHOICE_ENUM(type, each, ...)                                                               \
    typedef enum type {                                                                            \
        each(CHOICE_CONSTANT),                                                                     \
        __VA_ARGS__                                                                                \
    } type

// What a battle must have room for, if a row takes part in it.
enum {
    NEEDS_STATUSES = 1 << 0,
    NEEDS_SUMMONS = 1 << 1,
    NEEDS_OBJECTS = 1 << 2,
    NEEDS_CHOICES = 1 << 3,
    NEEDS_INSTANCES = 1 << 4, // A unit's skills can come, go, repeat or lie in piles.
    NEEDS_MORE_SKILLS = 1 << 5 | NEEDS_INSTANCES,
    NEEDS_CATCHES = 1 << 6,
};

// How an effect is run. With none of these, its handler is called for each living target.
enum {
    RUNS_ONCE = 1 << 0,    // For all of its targets together.
    REACHES_DEAD = 1 << 1, // Also for a target that has fallen.
    KEEPS_RESULT = 1 << 2, // `result` goes on telling of the effect before it.
};

typedef struct effect_traits {
    const char *required; // Its columns beside those of every effect, parted by spaces.
    const char *optional;
    unsigned runs;
    unsigned needs;
} effect_traits;

// X(constant, name, the members of effect_traits). Its handler is run_NAME, in rules/handlers.c.
// clang-format off
#define EACH_EFFECT_KIND(X)                                                                        \
    X(EFFECT_HIT, hit, "pipeline", "amount values", 0, 0),                                         \
    X(EFFECT_CHANGE, change, "resource", "amount to", REACHES_DEAD, 0),                            \
    X(EFFECT_APPLY, apply, "", "status copy_of duration stacks amount", 0, NEEDS_STATUSES),        \
    X(EFFECT_REMOVE, remove, "", "status with_tags count reason", REACHES_DEAD, 0),                \
    X(EFFECT_CAST, cast, "skill", "pay", RUNS_ONCE, 0),                                            \
    X(EFFECT_CHOOSE, choose, "", "skills from count at_least by choosers per text effects",        \
      RUNS_ONCE, NEEDS_CHOICES),                                                                   \
    X(EFFECT_STOP_CAST, stop_cast, "", "force", 0, 0),                                             \
    X(EFFECT_GRANT_TURN, grant_turn, "", "", 0, 0),                                                \
    X(EFFECT_GAUGE, gauge, "", "amount time", 0, 0),                                               \
    X(EFFECT_ALTER, alter, "", "amount absorb duration crit miss redirect values", RUNS_ONCE, 0),  \
    X(EFFECT_CANCEL, cancel, "", "text", RUNS_ONCE, 0),                                            \
    X(EFFECT_SUMMON, summon, "unit", "level count at controlled values", RUNS_ONCE,                \
      NEEDS_SUMMONS),                                                                              \
    X(EFFECT_REVIVE, revive, "", "amount", REACHES_DEAD, 0),                                       \
    X(EFFECT_MOVE, move, "", "at distance gap jump", 0, 0),                                        \
    X(EFFECT_SHIFT, shift, "amount", "", 0, 0),                                                    \
    X(EFFECT_SWAP, swap, "", "", 0, 0),                                                            \
    X(EFFECT_FLEE, flee, "", "", 0, 0),                                                            \
    X(EFFECT_LAUNCH, launch, "projectile", "at", REACHES_DEAD, NEEDS_OBJECTS),                     \
    X(EFFECT_FIELD, field, "field", "at", RUNS_ONCE, NEEDS_OBJECTS),                               \
    X(EFFECT_END_BATTLE, end_battle, "outcome", "", RUNS_ONCE, 0),                                 \
    X(EFFECT_CUE, cue, "text", "amount", REACHES_DEAD | KEEPS_RESULT, 0),                          \
    X(EFFECT_SIGNAL, signal, "", "amount", REACHES_DEAD | KEEPS_RESULT, 0),                        \
    X(EFFECT_SEQUENCE, sequence, "effects", "", RUNS_ONCE | KEEPS_RESULT, 0),                      \
    X(EFFECT_IF, if, "", "effects else", RUNS_ONCE | KEEPS_RESULT, 0),                             \
    X(EFFECT_FOR_EACH, for_each, "effects", "", REACHES_DEAD | KEEPS_RESULT, 0),                   \
    X(EFFECT_REPEAT, repeat, "count effects", "", RUNS_ONCE | KEEPS_RESULT, 0),                    \
    X(EFFECT_RETHINK, rethink, "", "", 0, 0),                                                      \
    X(EFFECT_DISMISS, dismiss, "", "", 0, 0),                                                      \
    X(EFFECT_GRANT, grant, "skill", "count level pile", 0, NEEDS_MORE_SKILLS),                     \
    X(EFFECT_REVOKE, revoke, "target", "", 0, NEEDS_INSTANCES),                                    \
    X(EFFECT_TRANSFORM, transform, "copy_of", "", 0, NEEDS_MORE_SKILLS),                           \
    X(EFFECT_COMMAND, command, "skill", "at", 0, 0),                                               \
    X(EFFECT_DRAW, draw, "", "count", 0, NEEDS_INSTANCES),                                         \
    X(EFFECT_PUT, put, "target pile", "", 0, NEEDS_INSTANCES),                                     \
    X(EFFECT_SHUFFLE, shuffle, "", "", 0, NEEDS_INSTANCES),                                        \
    X(EFFECT_CAPTURE, capture, "", "", 0, NEEDS_CATCHES)
// clang-format on
CHOICE_ENUM(effect_kind, EACH_EFFECT_KIND, EFFECT_KINDS);

#define EACH_CHOOSER_KIND(X)                                                                       \
    X(CHOOSER_UNIT, "unit"), X(CHOOSER_PLAYER, "player"), X(CHOOSER_SIDE, "side")
CHOICE_ENUM(chooser_kind, EACH_CHOOSER_KIND);

#define EACH_VISIBILITY(X)                                                                         \
    X(VISIBLE_ALL, "all"), X(VISIBLE_ALLIES, "allies"), X(VISIBLE_NONE, "none")
CHOICE_ENUM(visibility, EACH_VISIBILITY);

#define EACH_RESOURCE_SCOPE(X)                                                                     \
    X(SCOPE_UNIT, "unit"), X(SCOPE_SKILL, "skill"), X(SCOPE_STATUS, "status"),                     \
        X(SCOPE_PLAYER, "player"), X(SCOPE_SIDE, "side"), X(SCOPE_BATTLE, "battle"),               \
        X(SCOPE_EVENT, "event"), X(SCOPE_LOCAL, "local")
CHOICE_ENUM(resource_scope, EACH_RESOURCE_SCOPE, SCOPES);

#define EACH_UNIT_KIND(X)                                                                          \
    X(UNIT_HERO, "hero"), X(UNIT_PET, "pet"), X(UNIT_MONSTER, "monster"), X(UNIT_SUMMON, "summon")
CHOICE_ENUM(unit_kind, EACH_UNIT_KIND);

#define EACH_SKILL_SLOT(X)                                                                         \
    X(SLOT_BASIC, "basic"), X(SLOT_SKILL, "skill"), X(SLOT_ULTIMATE, "ultimate"),                  \
        X(SLOT_ITEM, "item"), X(SLOT_MOVE, "move"), X(SLOT_OTHER, "other")
typedef enum skill_slot {
    SLOT_UNSET = -1,
    EACH_SKILL_SLOT(CHOICE_CONSTANT)
} skill_slot;

#define EACH_SKILL_AIM(X)                                                                          \
    X(AIM_UNIT, "unit"), X(AIM_POSITION, "position"), X(AIM_DIRECTION, "direction"),               \
        X(AIM_OPTION, "option"), X(AIM_NONE, "none")
CHOICE_ENUM(skill_aim, EACH_SKILL_AIM);

#define EACH_SKILL_KIND(X)                                                                         \
    X(SKILL_KIND_ACTION, "action"), X(SKILL_KIND_SEQUENCE, "sequence"),                            \
        X(SKILL_KIND_COMBO, "combo"), X(SKILL_KIND_BRANCH, "branch")
CHOICE_ENUM(skill_kind, EACH_SKILL_KIND);

// Where a unit's skill lies. It can use those before PILE_DRAW.
#define EACH_SKILL_PILE(X)                                                                         \
    X(PILE_NONE, "none"), X(PILE_HAND, "hand"), X(PILE_DRAW, "draw"), X(PILE_DISCARD, "discard")
typedef enum skill_pile {
    PILE_UNSET = -1,
    EACH_SKILL_PILE(CHOICE_CONSTANT),
    PILE_GONE, // It has been revoked, and its place is free.
} skill_pile;

#define EACH_LOST_TARGET(X) X(LOST_RETARGET, "retarget"), X(LOST_FIZZLE, "fizzle")
CHOICE_ENUM(lost_target, EACH_LOST_TARGET);

#define EACH_SHAPE_KIND(X)                                                                         \
    X(SHAPE_NONE, "none"), X(SHAPE_CIRCLE, "circle"), X(SHAPE_RECTANGLE, "rectangle"),             \
        X(SHAPE_SECTOR, "sector")
CHOICE_ENUM(shape_kind, EACH_SHAPE_KIND);

#define EACH_SELECTOR_ORDER(X)                                                                     \
    X(ORDER_FIRST, "first"), X(ORDER_LAST, "last"), X(ORDER_NEAREST, "nearest"),                   \
        X(ORDER_FARTHEST, "farthest"), X(ORDER_LOWEST, "lowest"), X(ORDER_HIGHEST, "highest"),     \
        X(ORDER_RANDOM, "random")
CHOICE_ENUM(selector_order, EACH_SELECTOR_ORDER);

#define EACH_PIPELINE_KIND(X)                                                                      \
    X(PIPELINE_DAMAGE, "damage"), X(PIPELINE_HEAL, "heal"), X(PIPELINE_NONE, "none")
CHOICE_ENUM(pipeline_kind, EACH_PIPELINE_KIND);

#define EACH_PROJECTILE_PATH(X)                                                                    \
    X(PATH_INSTANT, "instant"), X(PATH_STRAIGHT, "straight"), X(PATH_ARC, "arc")
CHOICE_ENUM(projectile_path, EACH_PROJECTILE_PATH);

// Why a status ended. An effect can give only the reasons of the first list.
#define EACH_REMOVAL_REASON(X)                                                                     \
    X(END_REMOVED, "removed"), X(END_DISPELLED, "dispelled"), X(END_BROKEN, "broken"),             \
        X(END_SPENT, "spent")
#define EACH_END_REASON(X)                                                                         \
    EACH_REMOVAL_REASON(X), X(END_EXPIRED, "expired"), X(END_REPLACED, "replaced"),                \
        X(END_DEATH, "death"), X(END_HIDDEN, "hidden")
CHOICE_ENUM(end_reason, EACH_END_REASON);

#define EACH_MODIFIER_KIND(X)                                                                      \
    X(MODIFIER_BASE, "base"), X(MODIFIER_PERCENT, "percent"), X(MODIFIER_FLAT, "flat"),            \
        X(MODIFIER_MULTIPLY, "multiply"), X(MODIFIER_SET, "set")
CHOICE_ENUM(modifier_kind, EACH_MODIFIER_KIND);

// What a trigger can answer, and whether it can do so before the thing happens.
#define EACH_TRIGGER_EVENT_KIND(X)                                                                 \
    X(ON_BATTLE_START, "battle_start", false), X(ON_WAVE_START, "wave_start", false),              \
        X(ON_ROUND_START, "round_start", false), X(ON_ROUND_END, "round_end", false),              \
        X(ON_TURN_START, "turn_start", true), X(ON_TURN_END, "turn_end", false),                   \
        X(ON_ACTION, "action", true), X(ON_INTERRUPT, "interrupt", false), X(ON_HIT, "hit", true), \
        X(ON_DAMAGE, "damage", true), X(ON_HEAL, "heal", true), X(ON_CRIT, "crit", false),         \
        X(ON_DODGE, "dodge", false), X(ON_DEATH, "death", true), X(ON_REVIVE, "revive", true),     \
        X(ON_CHANGE, "change", true), X(ON_STAT_CHANGE, "stat_change", false),                     \
        X(ON_STATUS_ADD, "status_add", true), X(ON_STATUS_REMOVE, "status_remove", false),         \
        X(ON_MOVE, "move", true), X(ON_GAUGE, "gauge", true), X(ON_ENTER, "enter", false),         \
        X(ON_LEAVE, "leave", false), X(ON_SIGNAL, "signal", false)
CHOICE_ENUM(trigger_event_kind, EACH_TRIGGER_EVENT_KIND, TRIGGER_EVENT_KINDS);

#define EACH_TRIGGER_WHEN(X) X(WHEN_AFTER, "after"), X(WHEN_BEFORE, "before")
CHOICE_ENUM(trigger_when, EACH_TRIGGER_WHEN, WHENS);

#define EACH_TRIGGER_WATCH(X)                                                                      \
    X(WATCH_TO_SELF, "to_self"), X(WATCH_TO_ALLY, "to_ally"), X(WATCH_TO_ENEMY, "to_enemy"),       \
        X(WATCH_BY_SELF, "by_self"), X(WATCH_BY_ALLY, "by_ally"), X(WATCH_BY_ENEMY, "by_enemy"),   \
        X(WATCH_ANY, "any")
typedef enum trigger_watch {
    WATCH_UNSET = -1,
    EACH_TRIGGER_WATCH(CHOICE_CONSTANT)
} trigger_watch;

#define EACH_TRIGGER_PERIOD(X)                                                                     \
    X(PER_LIFE, "life"), X(PER_ROUND, "round"), X(PER_TURN, "turn"), X(PER_ACTION, "action")
CHOICE_ENUM(trigger_period, EACH_TRIGGER_PERIOD);

#define EACH_STATUS_CLOCK(X)                                                                       \
    X(CLOCK_TURN_START, "turn_start"), X(CLOCK_TURN_END, "turn_end"),                              \
        X(CLOCK_SOURCE_TURN_START, "source_turn_start"),                                           \
        X(CLOCK_SOURCE_TURN_END, "source_turn_end"), X(CLOCK_ROUND_START, "round_start"),          \
        X(CLOCK_ROUND_END, "round_end"), X(CLOCK_TIME, "time")
CHOICE_ENUM(status_clock, EACH_STATUS_CLOCK);

#define EACH_STATUS_MERGE(X)                                                                       \
    X(MERGE_REFRESH, "refresh"), X(MERGE_STACK, "stack"), X(MERGE_EXTEND, "extend"),               \
        X(MERGE_REPLACE, "replace"), X(MERGE_IGNORE, "ignore"),                                    \
        X(MERGE_INDEPENDENT, "independent")
CHOICE_ENUM(status_merge, EACH_STATUS_MERGE);

#define EACH_STATUS_AFFECTS(X)                                                                     \
    X(AFFECTS_HOLDER, "holder"), X(AFFECTS_ALLIES, "allies"), X(AFFECTS_ENEMIES, "enemies"),       \
        X(AFFECTS_EVERYONE, "everyone")
CHOICE_ENUM(status_affects, EACH_STATUS_AFFECTS);

// The first five are in the order of the skill slots that they block.
#define EACH_RESTRICTION(X)                                                                        \
    X(NO_BASIC, "no_basic"), X(NO_SKILL, "no_skill"), X(NO_ULTIMATE, "no_ultimate"),               \
        X(NO_ITEM, "no_item"), X(NO_MOVE, "no_move"), X(NO_ACTION, "no_action"),                   \
        X(NO_TARGETING, "no_targeting"), X(NO_COMMAND, "no_command"),                              \
        X(CONTROL_IMMUNE, "control_immune"), X(DAMAGE_IMMUNE, "damage_immune"),                    \
        X(CANNOT_DIE, "cannot_die"), X(UNTARGETABLE, "untargetable"),                              \
        X(HIDDEN_FROM_ENEMIES, "hidden_from_enemies"),                                             \
        X(HIDDEN_FROM_ALLIES, "hidden_from_allies"), X(FROZEN, "frozen")
CHOICE_ENUM(restriction, EACH_RESTRICTION, RESTRICTIONS);

#define EACH_STAGE_MODE(X)                                                                         \
    X(MODE_ROUNDS, "rounds"), X(MODE_TURNS, "turns"), X(MODE_TIMELINE, "timeline")
CHOICE_ENUM(stage_mode, EACH_STAGE_MODE);

// The first two are the sides' numbers.
#define EACH_STAGE_FIRST(X)                                                                        \
    X(FIRST_PLAYERS, "players"), X(FIRST_ENEMIES, "enemies"), X(FIRST_NONE, "none")
CHOICE_ENUM(stage_first, EACH_STAGE_FIRST);

#define EACH_STAGE_TIES(X)                                                                         \
    X(TIES_SIDE, "side"), X(TIES_ALTERNATE, "alternate"), X(TIES_RANDOM, "random")
CHOICE_ENUM(stage_ties, EACH_STAGE_TIES);

#define EACH_GRID_KIND(X)                                                                          \
    X(GRID_NONE, "none"), X(GRID_SQUARE, "square"), X(GRID_DIAGONAL, "diagonal"),                  \
        X(GRID_HEXAGONAL, "hexagonal")
CHOICE_ENUM(grid_kind, EACH_GRID_KIND);

#define EACH_BLOCKAGE(X) X(BLOCKS_MOVEMENT, "movement"), X(BLOCKS_SIGHT, "sight")
CHOICE_ENUM(blockage, EACH_BLOCKAGE);

#define EACH_EXCHANGE_SUBJECT(X) X(ABOUT_PLAYER, "player"), X(ABOUT_UNIT, "unit")
CHOICE_ENUM(exchange_subject, EACH_EXCHANGE_SUBJECT);

#define EACH_VARIABLE_SCOPE(X)                                                                     \
    X(VARIABLE_PLAYER, "player"), X(VARIABLE_UNIT, "unit"), X(VARIABLE_STAGE, "stage"),            \
        X(VARIABLE_EXCHANGE, "exchange")
CHOICE_ENUM(variable_scope, EACH_VARIABLE_SCOPE);

#define EACH_VARIABLE_RESET(X)                                                                     \
    X(RESET_NEVER, "never"), X(RESET_DAILY, "daily"), X(RESET_WEEKLY, "weekly")
CHOICE_ENUM(variable_reset, EACH_VARIABLE_RESET);

#define EACH_WEEKDAY(X)                                                                            \
    X(MONDAY, "monday"), X(TUESDAY, "tuesday"), X(WEDNESDAY, "wednesday"),                         \
        X(THURSDAY, "thursday"), X(FRIDAY, "friday"), X(SATURDAY, "saturday"), X(SUNDAY, "sunday")
CHOICE_ENUM(weekday, EACH_WEEKDAY);

extern const effect_traits pack_effect_traits[EFFECT_KINDS];
extern const bool pack_trigger_event_has_before[TRIGGER_EVENT_KINDS];

// The names by their constants, for the choices that are told at run time. Each list ends with
// NULL.
extern const char *const pack_aim_names[];
extern const char *const pack_blockage_names[];
extern const char *const pack_effect_names[];
extern const char *const pack_end_names[];
extern const char *const pack_trigger_event_names[];
extern const char *const pack_grid_names[];
extern const char *const pack_mode_names[];
extern const char *const pack_modifier_names[];
extern const char *const pack_order_names[];
extern const char *const pack_path_names[];
extern const char *const pack_pile_names[];
extern const char *const pack_restriction_names[];
extern const char *const pack_shape_names[];
extern const char *const pack_slot_names[];
