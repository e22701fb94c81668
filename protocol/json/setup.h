// A battle's setup as JSON, which docs/setups.md describes: the one reader and the one writer.
// Stored battles, replay files, `sim` and scenarios use the whole. Rosters and the backend's
// requests take the parts that they need. What is read is allocated from `pool`.
#pragma once

#include "base/memory.h"
#include "battle/keeping.h"
#include "battle/variables.h"
#include "protocol/members.h"

// The rules of `seats` and `enemies`, of a unit, and of an entry of a bag.
extern const member_rule setup_sides_rules[];
extern const member_rule setup_build_rules[];
extern const member_rule setup_item_rules[];
extern const member_rule setup_gear_rules[]; // Of an instance of gear.

// The rules of the parts that have lists, for a use that sets its own limits.
#define SETUP_BUILDS(key, ...)                                                                     \
    { key, MEMBER_LIST, MEMBER_EACH(MEMBER_OBJECT, .members = setup_build_rules), __VA_ARGS__ }
#define SETUP_ITEMS(most)                                                                          \
    {                                                                                              \
        "items", MEMBER_LIST, .optional = true, .maximum = (most),                                 \
                              MEMBER_EACH(MEMBER_OBJECT, .members = setup_item_rules)              \
    }
#define SETUP_SIDE                                                                                 \
    { "side", MEMBER_INTEGER, .optional = true, .maximum = BATTLE_SIDES - 1 }

// These take what has passed those rules, and so cannot fail. A list may be NULL.
battle_builds setup_builds(const cJSON *list, arena *pool);
battle_amounts setup_items(const cJSON *list, arena *pool);
keeping_ids setup_ids(const cJSON *list, arena *pool);
keeping_instance setup_instance(const cJSON *object, bool is_gear, arena *pool);

// A player, side or level that the entry leaves out is that of `fallback`.
battle_seat setup_seat(const cJSON *entry, battle_seat fallback, arena *pool);

// Checks and reads `seats` and `enemies`. Every seat must end up with a player.
MUST_USE bool setup_read_sides(const cJSON *object, battle_seat fallback, arena *pool,
                               battle_setup *setup, failure *why);

// Reads a whole number, or 64 hexadecimal digits.
MUST_USE bool setup_read_seed(const cJSON *item, uint8_t seed[BATTLE_SEED_BYTES], failure *why);

// Checks and reads a whole setup.
MUST_USE bool setup_read(const cJSON *object, arena *pool, battle_setup *setup, failure *why);

// Checks and reads what setup_write_instance_members wrote, which is all but its id and number.
MUST_USE bool setup_read_instance(slice text, bool is_gear, arena *pool, keeping_instance *instance,
                                  failure *why);
void setup_write_instance_members(buffer *out, const keeping_instance *instance);

void setup_write(buffer *out, const char *key, const battle_setup *setup);
void setup_write_builds(buffer *out, const char *key, battle_builds builds);
void setup_write_seats(buffer *out, const char *key, const battle_setup *setup);
void setup_write_seed(buffer *out, const uint8_t seed[BATTLE_SEED_BYTES]);

// The `variables` of a seat or a unit: their rule, reading them, and writing any that there are.
#define SETUP_VARIABLES                                                                            \
    {                                                                                              \
        "variables", MEMBER_MAP, .optional = true, .maximum = VARIABLE_SETUP_MAX,                  \
                                 MEMBER_EACH(MEMBER_INTEGER, .minimum = -VARIABLE_VALUE_MAX,       \
                                             .maximum = VARIABLE_VALUE_MAX)                        \
    }
battle_amounts setup_variables_of(const cJSON *object, arena *pool);
void setup_write_variables(buffer *out, const char *key, battle_amounts values);
