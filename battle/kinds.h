// Every kind of object that clients are told, with its members: the events, and the parts of
// events, states, prompts and totals. This is their one declaration. Tests hold the engine's
// records, protocol/schema.json and docs/events.md to it. None of these numbers is stored or sent.
//
// An object HAS a member in every view, or else MAY have it, and then clients must not count on it.
// A member's type is one of these:
//
//     INTEGER, NUMBER, FLAG, NAME, TEXT   as in battle_type
//     UNIT_ID                             an integer that is a unit's id
//     OBJECT(part)                        an object of that kind
//     BY_ROW                              an object of numbers, each under the id of a row
//     PATCH                               some members of what the event changes
//     LIST(type), OR_FALSE(type)
#pragma once

#include <stdbool.h>
#include <stdint.h>

// clang-format off

// An event's name, what it changes (a battle_change), and its own members. Each also has `kind`,
// and the members of the part EVENT.
#define BATTLE_EACH_EVENT(KIND) \
    KIND(ROUND, "round", STATE, HAS(ROUND, INTEGER)) \
    KIND(WAVE, "wave", STATE, HAS(WAVE, INTEGER)) \
    KIND(TIME, "time", STATE, ) \
    KIND(TURN, "turn", NOTHING, HAS(UNIT, UNIT_ID) MAY(EXTRA, FLAG)) \
    KIND(ORDER, "order", STATE, ) \
    KIND(ACTION, "action", NOTHING, HAS(UNIT, UNIT_ID) HAS(SKILL, NAME) \
        HAS(TARGETS, LIST(UNIT_ID)) HAS(BY, NAME) MAY(POSITION, OBJECT(POSITION)) \
        MAY(OPTION, TEXT)) \
    KIND(SKIP, "skip", NOTHING, HAS(UNIT, UNIT_ID) HAS(REASON, NAME) MAY(SKILL, NAME) \
        MAY(RESTRICTION, NAME) MAY(STATUS, NAME)) \
    KIND(CAST, "cast", UNITS, HAS(UNIT, UNIT_ID) HAS(SKILL, NAME) HAS(PHASE, NAME) \
        MAY(DURATION, NUMBER)) \
    KIND(AREA, "area", UNITS, HAS(UNIT, UNIT_ID)) \
    KIND(INTENT, "intent", UNITS, HAS(UNIT, UNIT_ID)) \
    KIND(DAMAGE, "damage", NOTHING, MAY(SOURCE, UNIT_ID) HAS(TARGET, UNIT_ID) \
        HAS(AMOUNT, NUMBER) HAS(ABSORBED, NUMBER) HAS(CRIT, FLAG) HAS(HP, NUMBER) \
        MAY(IMMUNE, FLAG) MAY(STATUS, NAME) MAY(SKILL, NAME) MAY(TAGS, LIST(NAME))) \
    KIND(HEAL, "heal", NOTHING, MAY(SOURCE, UNIT_ID) HAS(TARGET, UNIT_ID) HAS(AMOUNT, NUMBER) \
        MAY(CRIT, FLAG) HAS(HP, NUMBER) MAY(STATUS, NAME) MAY(SKILL, NAME)) \
    KIND(DODGE, "dodge", NOTHING, MAY(SOURCE, UNIT_ID) MAY(TARGET, UNIT_ID)) \
    KIND(DEATH, "death", UNITS, MAY(SOURCE, UNIT_ID) HAS(TARGET, UNIT_ID)) \
    KIND(REVIVE, "revive", UNITS, MAY(SOURCE, UNIT_ID) HAS(TARGET, UNIT_ID) HAS(HP, NUMBER)) \
    KIND(RESOURCE, "resource", HOLDER, MAY(TARGET, UNIT_ID) HAS(RESOURCE, NAME) \
        HAS(AMOUNT, NUMBER) HAS(VALUE, NUMBER) MAY(HP, NUMBER) MAY(SKILL, NAME) \
        MAY(SEAT, INTEGER) MAY(SIDE, INTEGER)) \
    KIND(ITEM, "item", SEATS, MAY(UNIT, UNIT_ID) MAY(ITEM, NAME)) \
    KIND(STATS, "stats", UNITS, HAS(TARGET, UNIT_ID) MAY(HP, NUMBER)) \
    KIND(STATUS_ADD, "status_add", STATUSES, HAS(STATUS, NAME) MAY(TARGET, UNIT_ID) \
        MAY(SOURCE, UNIT_ID)) \
    KIND(STATUS_CHANGE, "status_change", STATUSES, HAS(STATUS, NAME) MAY(TARGET, UNIT_ID)) \
    KIND(STATUS_REMOVE, "status_remove", STATUSES, HAS(STATUS, NAME) MAY(TARGET, UNIT_ID) \
        HAS(REASON, NAME)) \
    KIND(CANCEL, "cancel", NOTHING, HAS(EVENT, NAME) MAY(TARGET, UNIT_ID) MAY(REASON, TEXT) \
        MAY(STATUS, NAME)) \
    KIND(SKILLS, "skills", UNITS, HAS(TARGET, UNIT_ID) HAS(REASON, NAME) MAY(SKILL, NAME) \
        MAY(PILE, NAME) MAY(COUNT, INTEGER)) \
    KIND(TRANSFORM, "transform", UNITS, HAS(TARGET, UNIT_ID)) \
    KIND(GAUGE, "gauge", NOTHING, MAY(SOURCE, UNIT_ID) HAS(TARGET, UNIT_ID) HAS(AMOUNT, NUMBER)) \
    KIND(MOVE, "move", UNITS, MAY(SOURCE, UNIT_ID) HAS(TARGET, UNIT_ID)) \
    KIND(PLACE, "place", UNITS, HAS(TARGET, UNIT_ID)) \
    KIND(ENTER, "enter", UNITS, HAS(TARGET, UNIT_ID)) \
    KIND(LEAVE, "leave", UNITS, HAS(TARGET, UNIT_ID)) \
    KIND(REVEAL, "reveal", UNITS, HAS(TARGET, UNIT_ID)) \
    KIND(HIDE, "hide", UNITS, HAS(TARGET, UNIT_ID)) \
    KIND(FLEE, "flee", SEATS, HAS(SEAT, INTEGER)) \
    KIND(CAPTURE, "capture", NOTHING, MAY(SOURCE, UNIT_ID) HAS(TARGET, UNIT_ID) \
        HAS(SEAT, INTEGER)) \
    KIND(LAUNCH, "launch", PROJECTILES, HAS(PROJECTILE, NAME)) \
    KIND(PROJECTILE_END, "projectile_end", PROJECTILES, HAS(PROJECTILE, NAME)) \
    KIND(IMPACT, "impact", NOTHING, HAS(PROJECTILE, NAME) MAY(TARGET, UNIT_ID) HAS(X, NUMBER) \
        HAS(Y, NUMBER)) \
    KIND(FIELD_START, "field_start", FIELDS, HAS(FIELD, NAME)) \
    KIND(FIELD_END, "field_end", FIELDS, HAS(FIELD, NAME)) \
    KIND(CUE, "cue", NOTHING, MAY(SOURCE, UNIT_ID) MAY(TARGET, UNIT_ID) HAS(CUE, TEXT) \
        MAY(AMOUNT, NUMBER)) \
    KIND(LIMIT, "limit", NOTHING, HAS(REASON, NAME)) \
    KIND(END, "end", STATE, MAY(WINNER, INTEGER) HAS(REASON, NAME))

#define BATTLE_EACH_PART(KIND) \
    KIND(EVENT, MAY(ACTION, INTEGER) MAY(HIT, INTEGER) MAY(CAUSE, OBJECT(CAUSE)) MAY(LIST, NAME) \
        MAY(ID, INTEGER) MAY(SET, PATCH) MAY(REMOVE, FLAG)) \
    KIND(CAUSE, MAY(UNIT, UNIT_ID) MAY(SKILL, NAME) MAY(STATUS, NAME) MAY(PROJECTILE, NAME) \
        MAY(FIELD, NAME)) \
    KIND(POSITION, HAS(X, NUMBER) HAS(Y, NUMBER)) \
    KIND(STATE, HAS(STAGE, NAME) HAS(MODE, NAME) HAS(CONTENT, NAME) HAS(ROUND, INTEGER) \
        HAS(TIME, NUMBER) HAS(WAVE, INTEGER) HAS(ENDED, FLAG) HAS(ORDER, LIST(UNIT_ID)) \
        MAY(ORDER_TIMES, LIST(NUMBER)) HAS(VALUES, BY_ROW) HAS(SIDES, LIST(OBJECT(SIDE))) \
        HAS(SEATS, LIST(OBJECT(SEAT))) HAS(UNITS, LIST(OBJECT(UNIT))) \
        HAS(STATUSES, LIST(OBJECT(STATUS))) HAS(PROJECTILES, LIST(OBJECT(PROJECTILE))) \
        HAS(FIELDS, LIST(OBJECT(FIELD))) MAY(GRID, OBJECT(GRID))) \
    KIND(GRID, HAS(SHAPE, NAME) HAS(ROWS, LIST(TEXT))) \
    KIND(SIDE, HAS(ID, INTEGER) HAS(VALUES, BY_ROW)) \
    KIND(SEAT, HAS(ID, INTEGER) HAS(PLAYER, TEXT) HAS(SIDE, INTEGER) HAS(FLED, FLAG) \
        HAS(VALUES, BY_ROW) MAY(ITEMS, LIST(OBJECT(ITEM)))) \
    KIND(ITEM, HAS(ITEM, NAME) HAS(COUNT, INTEGER)) \
    KIND(UNIT, HAS(ID, INTEGER) HAS(UNIT, NAME) HAS(NAME, TEXT) HAS(SIDE, INTEGER) \
        MAY(OWNER, TEXT) MAY(SUMMONER, UNIT_ID) HAS(LEVEL, INTEGER) HAS(ALIVE, FLAG) \
        HAS(HP, NUMBER) HAS(MAX_HP, NUMBER) HAS(SLOT, INTEGER) HAS(X, NUMBER) HAS(Y, NUMBER) \
        HAS(VALUES, BY_ROW) HAS(RESTRICTIONS, LIST(NAME)) HAS(CASTING, OR_FALSE(NAME)) \
        MAY(AREA, OR_FALSE(OBJECT(AREA))) MAY(INTENT, OR_FALSE(OBJECT(INTENT))) \
        HAS(SKILLS, LIST(OBJECT(SKILL))) MAY(PILES, OBJECT(PILES)) \
        MAY(COOLDOWNS, LIST(OBJECT(COOLDOWN)))) \
    KIND(COOLDOWN, HAS(SKILL, NAME) MAY(INSTANCE, INTEGER) HAS(COOLDOWN, NUMBER)) \
    KIND(PILES, HAS(DRAW, INTEGER) HAS(HAND, INTEGER) HAS(DISCARD, INTEGER)) \
    KIND(INTENT, HAS(SKILL, NAME) MAY(TARGET, UNIT_ID) MAY(POSITION, OBJECT(POSITION)) \
        MAY(OPTION, TEXT)) \
    KIND(AREA, HAS(SHAPE, NAME) HAS(RADIUS, NUMBER) HAS(LENGTH, NUMBER) HAS(WIDTH, NUMBER) \
        HAS(ANGLE, NUMBER) HAS(X, NUMBER) HAS(Y, NUMBER) HAS(TO_X, NUMBER) HAS(TO_Y, NUMBER)) \
    KIND(SKILL, HAS(SKILL, NAME) MAY(INSTANCE, INTEGER) MAY(PILE, NAME) \
        HAS(NAME, TEXT) MAY(LEVEL, INTEGER) MAY(OUT_OF_TURN, FLAG) \
        MAY(VALUES, BY_ROW)) \
    KIND(STATUS, HAS(ID, INTEGER) HAS(STATUS, NAME) HAS(NAME, TEXT) HAS(TAGS, LIST(TEXT)) \
        HAS(HOLDER, NAME) MAY(TARGET, UNIT_ID) MAY(SIDE, INTEGER) MAY(SLOT, INTEGER) \
        MAY(X, NUMBER) MAY(Y, NUMBER) MAY(SYMBOL, TEXT) MAY(BLOCKS, LIST(NAME)) \
        MAY(MOVE_COST, INTEGER) \
        MAY(SEAT, INTEGER) MAY(PASSIVE, FLAG) HAS(SOURCE, UNIT_ID) HAS(STACKS, NUMBER) \
        HAS(VALUE, NUMBER) MAY(DURATION, NUMBER) MAY(ENDS_AT, NUMBER) MAY(VALUES, BY_ROW)) \
    KIND(PROJECTILE, HAS(ID, INTEGER) HAS(PROJECTILE, NAME) HAS(PATH, NAME) MAY(SOURCE, UNIT_ID) \
        HAS(X, NUMBER) HAS(Y, NUMBER) HAS(TO_X, NUMBER) HAS(TO_Y, NUMBER) HAS(STARTS_AT, NUMBER) \
        HAS(ENDS_AT, NUMBER)) \
    KIND(FIELD, HAS(ID, INTEGER) HAS(FIELD, NAME) HAS(NAME, TEXT) HAS(SHAPE, NAME) \
        MAY(RADIUS, NUMBER) MAY(LENGTH, NUMBER) MAY(WIDTH, NUMBER) MAY(ANGLE, NUMBER) \
        MAY(SOURCE, UNIT_ID) HAS(X, NUMBER) HAS(Y, NUMBER) HAS(TO_X, NUMBER) HAS(TO_Y, NUMBER) \
        HAS(STARTS_AT, NUMBER) HAS(ENDS_AT, NUMBER)) \
    KIND(PROMPT, HAS(UNITS, LIST(OBJECT(CHOICES))) MAY(CUT_INS, LIST(OBJECT(CHOICES)))) \
    KIND(CHOICES, HAS(UNIT, UNIT_ID) HAS(SKILLS, LIST(OBJECT(OFFER))) MAY(PICK, OBJECT(PICK)) \
        MAY(CHOSEN, OBJECT(CHOSEN))) \
    KIND(PICK, MAY(TEXT, TEXT) HAS(AT_LEAST, INTEGER) HAS(COUNT, INTEGER) \
        HAS(FROM, LIST(OBJECT(CANDIDATE)))) \
    KIND(CANDIDATE, MAY(NAME, TEXT) MAY(UNIT, UNIT_ID) MAY(SKILL, NAME) MAY(LEVEL, INTEGER) \
        MAY(INSTANCE, INTEGER) MAY(STATUS, NAME) MAY(SEAT, INTEGER) MAY(SIDE, INTEGER) \
        MAY(SLOT, INTEGER) MAY(POSITION, OBJECT(POSITION))) \
    KIND(OFFER, HAS(SKILL, NAME) MAY(INSTANCE, INTEGER) MAY(PILE, NAME) \
        HAS(NAME, TEXT) HAS(SLOT, NAME) HAS(AIM, NAME) \
        HAS(TARGETS, LIST(UNIT_ID)) MAY(POSITION, OBJECT(REACH)) MAY(OPTIONS, LIST(TEXT)) \
        MAY(AREA, OBJECT(OFFERED_AREA)) MAY(COST, BY_ROW) MAY(COOLDOWN, NUMBER) \
        MAY(VALUES, BY_ROW) MAY(ITEM, NAME) MAY(COUNT, INTEGER) MAY(SHARED, FLAG) MAY(FREE, FLAG) \
        MAY(DISABLED, NAME)) \
    KIND(REACH, HAS(X, NUMBER) HAS(Y, NUMBER) MAY(RANGE, NUMBER) HAS(WIDTH, NUMBER) \
        HAS(HEIGHT, NUMBER) MAY(SQUARES, LIST(OBJECT(POSITION)))) \
    KIND(OFFERED_AREA, HAS(SHAPE, NAME) HAS(AT, NAME) MAY(RADIUS, NUMBER) MAY(LENGTH, NUMBER) \
        MAY(WIDTH, NUMBER) MAY(ANGLE, NUMBER) MAY(DISTANCE, NUMBER)) \
    KIND(CHOSEN, MAY(SKILL, NAME) MAY(INSTANCE, INTEGER) \
        MAY(TARGET, UNIT_ID) MAY(POSITION, OBJECT(POSITION)) \
        MAY(DIRECTION, NUMBER) MAY(OPTION, TEXT) MAY(PICKS, LIST(INTEGER))) \
    KIND(TOTALS, HAS(UNITS, LIST(OBJECT(TOTAL)))) \
    KIND(TOTAL, HAS(ID, INTEGER) HAS(UNIT, NAME) HAS(SIDE, INTEGER) MAY(OWNER, TEXT) \
        HAS(ALIVE, FLAG) HAS(FLED, FLAG) HAS(HP, NUMBER) HAS(MAX_HP, NUMBER) \
        HAS(DAMAGE_DEALT, NUMBER) HAS(DAMAGE_TAKEN, NUMBER) HAS(HEALING_DONE, NUMBER) \
        HAS(HEALING_TAKEN, NUMBER))

// What members are called.
#define BATTLE_EACH_KEY(KEY) \
    KEY(ABSORBED, "absorbed") KEY(ACTION, "action") KEY(AIM, "aim") KEY(ALIVE, "alive") \
    KEY(AMOUNT, "amount") KEY(ANGLE, "angle") KEY(AREA, "area") KEY(AT, "at") KEY(BY, "by") \
    KEY(CASTING, "casting") KEY(CAUSE, "cause") KEY(CHOSEN, "chosen") KEY(CONTENT, "content") \
    KEY(COOLDOWN, "cooldown") KEY(COST, "cost") KEY(COUNT, "count") KEY(CRIT, "crit") \
    KEY(CUE, "cue") KEY(CUT_INS, "cut_ins") KEY(DAMAGE_DEALT, "damage_dealt") \
    KEY(DAMAGE_TAKEN, "damage_taken") KEY(DIRECTION, "direction") KEY(DISABLED, "disabled") \
    KEY(DISCARD, "discard") KEY(DRAW, "draw") KEY(HAND, "hand") KEY(INSTANCE, "instance") \
    KEY(PILE, "pile") KEY(PILES, "piles") \
    KEY(DISTANCE, "distance") KEY(DURATION, "duration") KEY(ENDED, "ended") \
    KEY(ENDS_AT, "ends_at") KEY(EVENT, "event") KEY(EXTRA, "extra") KEY(FIELD, "field") \
    KEY(FIELDS, "fields") KEY(FLED, "fled") KEY(FREE, "free") KEY(HEALING_DONE, "healing_done") \
    KEY(HEALING_TAKEN, "healing_taken") KEY(HEIGHT, "height") KEY(HIT, "hit") \
    KEY(HOLDER, "holder") KEY(HP, "hp") KEY(ID, "id") KEY(IMMUNE, "immune") KEY(ITEM, "item") \
    KEY(ITEMS, "items") KEY(KIND, "kind") KEY(LENGTH, "length") KEY(LEVEL, "level") \
    KEY(LIST, "list") KEY(MAX_HP, "max_hp") KEY(MODE, "mode") KEY(NAME, "name") \
    KEY(OPTION, "option") KEY(OPTIONS, "options") KEY(ORDER, "order") \
    KEY(ORDER_TIMES, "order_times") KEY(OUT_OF_TURN, "out_of_turn") KEY(OWNER, "owner") \
    KEY(PASSIVE, "passive") KEY(PATH, "path") KEY(PHASE, "phase") KEY(PLAYER, "player") \
    KEY(POSITION, "position") KEY(PROJECTILE, "projectile") KEY(PROJECTILES, "projectiles") \
    KEY(RADIUS, "radius") KEY(RANGE, "range") KEY(REASON, "reason") KEY(REMOVE, "remove") \
    KEY(RESOURCE, "resource") KEY(RESTRICTION, "restriction") KEY(RESTRICTIONS, "restrictions") \
    KEY(ROUND, "round") KEY(SEAT, "seat") KEY(SEATS, "seats") KEY(SET, "set") KEY(SHAPE, "shape") \
    KEY(SHARED, "shared") KEY(SIDE, "side") KEY(SIDES, "sides") KEY(SKILL, "skill") \
    KEY(SKILLS, "skills") KEY(SLOT, "slot") KEY(SOURCE, "source") KEY(STACKS, "stacks") \
    KEY(STAGE, "stage") KEY(STARTS_AT, "starts_at") KEY(STATUS, "status") \
    KEY(STATUSES, "statuses") KEY(SUMMONER, "summoner") KEY(TAGS, "tags") KEY(TARGET, "target") \
    KEY(TARGETS, "targets") KEY(TIME, "time") KEY(TO_X, "to_x") KEY(TO_Y, "to_y") \
    KEY(UNIT, "unit") KEY(UNITS, "units") KEY(VALUE, "value") KEY(VALUES, "values") \
    KEY(WAVE, "wave") KEY(WIDTH, "width") KEY(WINNER, "winner") KEY(X, "x") KEY(Y, "y") \
    KEY(AT_LEAST, "at_least") KEY(FROM, "from") KEY(INTENT, "intent") KEY(PICK, "pick") \
    KEY(PICKS, "picks") KEY(TEXT, "text") \
    KEY(BLOCKS, "blocks") KEY(GRID, "grid") KEY(MOVE_COST, "move_cost") KEY(ROWS, "rows") \
    KEY(SQUARES, "squares") KEY(SYMBOL, "symbol") KEY(COOLDOWNS, "cooldowns")

#define BATTLE_EVENT_CONSTANT(kind, ...) BATTLE_EVENT_##kind,
#define BATTLE_PART_CONSTANT(kind, ...) BATTLE_PART_##kind,
#define BATTLE_KEY_CONSTANT(key, name) BATTLE_KEY_##key,

typedef enum battle_kind {
    BATTLE_EACH_EVENT(BATTLE_EVENT_CONSTANT)
    BATTLE_EVENT_KINDS, // How many kinds of event there are, and what stands for an unknown one.
    BATTLE_EACH_PART(BATTLE_PART_CONSTANT)
    BATTLE_KINDS,
} battle_kind;

typedef enum battle_key {
    BATTLE_NO_KEY,  // For an entry of a list, and an end.
    BATTLE_ROW_KEY, // For a member of a BY_ROW object, which brings its own name.
    BATTLE_EACH_KEY(BATTLE_KEY_CONSTANT)
    BATTLE_KEYS,
} battle_key;

// clang-format on

typedef enum battle_type {
    BATTLE_TYPE_INTEGER,
    BATTLE_TYPE_NUMBER, // In ten-thousandths.
    BATTLE_TYPE_FLAG,

    // An id or one of the engine's words. It needs no escaping and fits in BATTLE_ID_SIZE. It lies
    // in the pack or the program, so while the pack lives an encoder can know it by its address.
    BATTLE_TYPE_NAME,
    BATTLE_TYPE_TEXT, // Any UTF-8.
    BATTLE_TYPE_OBJECT,
    BATTLE_TYPE_LIST,
    BATTLE_TYPE_OBJECT_END,
    BATTLE_TYPE_LIST_END,
} battle_type;

// What an event's `set` or `remove` applies to. A list of the state goes by its key.
typedef enum battle_change {
    BATTLE_CHANGES_NOTHING = BATTLE_NO_KEY,
    BATTLE_CHANGES_SEATS = BATTLE_KEY_SEATS,
    BATTLE_CHANGES_UNITS = BATTLE_KEY_UNITS,
    BATTLE_CHANGES_STATUSES = BATTLE_KEY_STATUSES,
    BATTLE_CHANGES_PROJECTILES = BATTLE_KEY_PROJECTILES,
    BATTLE_CHANGES_FIELDS = BATTLE_KEY_FIELDS,
    BATTLE_CHANGES_STATE = BATTLE_KEYS, // The state's own members.
    BATTLE_CHANGES_HOLDER,              // Whichever of these holds the resource.
} battle_change;

// One member, as declared above.
typedef struct battle_declared {
    battle_key key;
    battle_type type; // For a list, that of its entries.
    battle_kind part; // For an object, unless it is by row or a patch.
    bool is_optional;
    bool is_list;
    bool is_unit_id;
    bool is_by_row;
    bool is_patch;
    bool may_be_false;
} battle_declared;

typedef struct battle_declaration {
    const battle_declared *members; // They end with one that has BATTLE_NO_KEY.
    battle_change changes;
} battle_declaration;

extern const battle_declaration battle_kinds[BATTLE_KINDS];
extern const char *const battle_event_names[BATTLE_EVENT_KINDS + 1]; // The last is NULL.
extern const char *const battle_key_names[BATTLE_KEYS];

// The kind of event with this name, or BATTLE_EVENT_KINDS.
battle_kind battle_event_find(const char *name);

// The member of this name that the kind itself declares, or NULL.
const battle_declared *battle_declared_find(battle_kind kind, const char *name);
