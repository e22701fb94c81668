// What players keep between battles, and the rules for changing it. Nothing here changes a player:
// a rule judges, and adds to a list of changes, which the caller applies whole or throws away. The
// server applies one in a commit, and `sim` with keeping_apply.
#pragma once

#include "base/memory.h"
#include "battle/battle.h"
#include "battle/sheet.h"
#include "battle/variables.h"

#define KEEPING_BALANCE_MAX INT64_C(999999999999999)

enum {
    KEEPING_ID_SIZE = BATTLE_ID_SIZE + 20, // An instance's id, with its NUL.
};

// One owned unit, or one piece of gear that has rolled values and that nobody wears. Worn gear is
// part of its wearer's build, so no two units can wear one piece.
typedef struct keeping_instance {
    const char *id;   // Unique among its owner's. See keeping_add.
    int64_t number;   // Rises in the order that its owner got them.
    const char *item; // For gear; NULL for a unit.
    int64_t exp;
    battle_build
        build; // Its `stats` are the rolled values. Of gear, only they and `name` are used.
} keeping_instance;

// What is known of an instance without reading it.
typedef struct keeping_entry {
    const char *id;
    const char *kind; // The id of its row in `units`, or in `items`.
    int64_t number;
    bool is_gear;
    const void *stored; // For the collection's `read`; without one, a keeping_instance.
} keeping_entry;

typedef struct keeping_ids {
    const char *const *entries;
    size_t count;
} keeping_ids;

typedef struct keeping_collection {
    const keeping_entry *entries; // By number.
    size_t count;
    int64_t made; // The highest number that an instance has ever had.
    keeping_ids lineup;

    // Returns false if what is stored is damaged.
    bool (*read)(const keeping_entry *entry, arena *pool, keeping_instance *instance);
} keeping_collection;

// A player as the rules see one.
typedef struct keeping_player {
    int level;
    battle_amounts assets;
    keeping_collection collection;
    variable_values variables;
    int64_t unix_ms; // The present, for variables that refill or reset.
} keeping_player;

typedef enum keeping_verb {
    KEEPING_MADE,
    KEEPING_CHANGED,
    KEEPING_RELEASED,
} keeping_verb;

typedef struct keeping_change {
    struct keeping_change *next;
    keeping_verb verb;
    keeping_instance instance; // All of it, as it is to be. Of one released, its id and kind.
} keeping_change;

// What is to happen to one player. Each rule sees the player as the changes so far leave them.
// After a refusal the list must be thrown away.
typedef struct keeping_changes {
    const battle_pack *pack;
    keeping_player player; // As they were.
    arena *pool;           // Holds the list. Text that is handed in must last as long.
    struct dice *dice;

    battle_amounts assets;     // What each balance gains, or below 0 loses.
    keeping_change *instances; // At most one for each id, in the order of their first change.
    int64_t made;              // As in keeping_collection.
    keeping_ids lineup;
    bool sets_lineup;
    variable_values variables;
    battle_amounts variable_gains; // By key: how far each has moved.

    const struct variable_row *totalled; // For variables.c: whose sum `total` is, or NULL.
    int64_t total;

    // After a refusal.
    failure why;
    const char *reason;   // A stable word for programs, such as "price" or "full"; or NULL.
    bool is_malformed;    // What was asked makes no sense, whatever the player has.
    bool is_missing;      // What was named does not exist.
    battle_amounts price; // With the reason "price": all that was asked for.
    variable_needs needs; // With "condition" and "variable": what is lacking, as far as is known.
} keeping_changes;

// changes.c: the list.

// These two return NULL if there is no such instance; the second also if it is damaged.
const keeping_entry *keeping_entry_of(const keeping_collection *owned, const char *id);
keeping_instance *keeping_open(const keeping_collection *owned, const keeping_entry *entry,
                               arena *pool);

static inline const char *keeping_kind(const keeping_instance *instance) {
    return instance->item != NULL ? instance->item : instance->build.unit;
}

// The seed keys the dice for whatever is rolled.
keeping_changes keeping_begin(const battle_pack *pack, keeping_player player,
                              const uint8_t seed[BATTLE_SEED_BYTES], arena *pool);

// These two return false. `field` may be "".
PRINTF_LIKE(4)
bool keeping_refuse(keeping_changes *changes, const char *reason, const char *field,
                    const char *format, ...);
bool keeping_refuse_missing(keeping_changes *changes, const char *field, const char *what,
                            const char *id);

int64_t keeping_balance(const keeping_changes *changes, const char *asset);

// Adds to a balance, with no check.
void keeping_pay(keeping_changes *changes, const char *asset, int64_t count);

// Takes all of a price, or refuses.
MUST_USE bool keeping_charge(keeping_changes *changes, battle_amounts price);

// Refuses changes that take a balance past KEEPING_BALANCE_MAX.
MUST_USE bool keeping_check_balances(keeping_changes *changes);

// Returns a copy with more of one asset.
battle_amounts keeping_add_amount(arena *pool, battle_amounts amounts, battle_amount more);

// These two return NULL if the player has no such instance. The first lists no change.
const keeping_instance *keeping_find(const keeping_changes *changes, const char *id);
keeping_instance *keeping_edit(keeping_changes *changes, const char *id);

// How many instances the player has of a kind; or of all kinds, for NULL.
size_t keeping_count(const keeping_changes *changes, const char *kind);

// Lists a new instance, and numbers it. Unless it has an id, a unit takes that of its kind if that
// is free, and anything else KIND#NUMBER. There is no check for room: see keeping_check_room.
keeping_instance *keeping_add(keeping_changes *changes, keeping_instance instance);

// Lists the end of an instance, with whatever it wears, and with no check: see keeping_release.
void keeping_remove(keeping_changes *changes, const char *id);

// The player as the changes leave them, sharing memory with both. If the collection has a `read`,
// the entries that have changed can be counted, but not opened.
keeping_player keeping_apply(const keeping_changes *changes);

// instances.c: the tables' rules for units and gear.

// Gives gold, experience or an item; or makes `count` instances, with their values rolled, if the
// asset is a unit or an item that has `rolls`.
void keeping_give(keeping_changes *changes, const char *asset, int64_t count);

// Makes an instance of what is given, whose kind must be in the tables. It rolls the values that it
// lacks. A kind with levels of its own has its `starting_level`, unless given a level or
// experience.
keeping_instance *keeping_adopt(keeping_changes *changes, keeping_instance given);

// Makes one instance of a unit, or of an item, with its values rolled.
keeping_instance *keeping_make_unit(keeping_changes *changes, const char *kind);
keeping_instance *keeping_make_gear(keeping_changes *changes, const char *item);

// Refuses, with the reason "full", changes that grow a collection past the tables' limit. It is
// asked last, of all but a battle's end.
MUST_USE bool keeping_check_room(keeping_changes *changes);

// As keeping_find and keeping_edit, but these refuse whatever is no unit of the player's.
const keeping_instance *keeping_find_unit(keeping_changes *changes, const char *id);
keeping_instance *keeping_edit_unit(keeping_changes *changes, const char *id);

// A unit leaves the line-up, and its gear goes back to the player. The last hero stays.
MUST_USE bool keeping_release(keeping_changes *changes, const char *id);

// The experience at which it reaches its next level; 0 if it has none, or has its player's.
int64_t keeping_next_exp(const battle_pack *pack, const keeping_instance *owned);

// As battle_build_sheet and battle_build_max_hp, with the variables of the unit and its player.
void keeping_sheet(keeping_changes *changes, const keeping_instance *owned, battle_sheet *shown);
int64_t keeping_max_hp(keeping_changes *changes, const keeping_instance *owned);

// Does nothing for a kind that has its player's level.
void keeping_give_exp(keeping_changes *changes, keeping_instance *owned, int64_t exp);

// Makes the unit another kind, and keeps the rest. It rolls the values that it had none for.
MUST_USE bool keeping_evolve(keeping_changes *changes, keeping_instance *owned, const char *kind);

// Teaches a skill that is `learnable`, and that the unit lacks.
MUST_USE bool keeping_learn(keeping_changes *changes, keeping_instance *owned, const char *skill);

// Puts on an item, or the instance of gear with that id; or for NULL, empties `slot`.
MUST_USE bool keeping_equip(keeping_changes *changes, keeping_instance *owned, const char *item,
                            const char *slot);

// What a new player has, for changes to one who has nothing.
void keeping_give_starters(keeping_changes *changes);

// lineup.c: who fights.

MUST_USE bool keeping_set_lineup(keeping_changes *changes, keeping_ids units);

// The line-up, held to tables that may have changed since it was set: the first units that they
// still have room for stay in it. If no hero does, the first that is owned steps in. It is not for
// storing, so that looser tables bring the rest back.
keeping_ids keeping_fitted_lineup(const battle_pack *pack, const keeping_collection *owned,
                                  arena *pool);

// The fitted line-up for a setup, without the skills and gear that the tables no longer allow; or
// the starter units if nobody is left. It reads no instance outside the line-up.
battle_builds keeping_fighters(const battle_pack *pack, const keeping_collection *owned,
                               arena *pool);

// spoils.c: what a battle leaves.

// Refuses, with the reason "full", a player who has no room left, if the stage can give an instance
// or has units that can be captured. The two below never refuse, so nothing is lost.
MUST_USE bool keeping_check_room_for(keeping_changes *changes, const battle_stage *stage);

// Gives the seat's player what it has captured so far.
void keeping_take_catches(keeping_changes *changes, const battle *state, int seat);

// Gives them an ended battle's rewards, and their units' experience.
void keeping_take_rewards(keeping_changes *changes, const battle *state, int seat,
                          battle_workspace *work);

// variables.c: lasting variables. A `holder` is the id of a stage, an exchange or an owned unit, as
// the variable's scope asks; or NULL for one of the player's own.

struct variable_row;

// A value as it stands at the player's present time.
typedef struct keeping_reading {
    int64_t value;
    int64_t min;
    int64_t max;
    int64_t refill_to;
    int64_t next_unix_ms; // Of its next refill or reset; 0 for none.
} keeping_reading;

keeping_reading keeping_read(const keeping_changes *changes, const struct variable_row *row,
                             const char *holder);

// Holds the value within its bounds.
void keeping_write(keeping_changes *changes, const struct variable_row *row, const char *holder,
                   int64_t value);

// From a variable and its holder to their key, and back. The second returns NULL if the tables or
// the player have no such thing.
void keeping_variable_key(char key[VARIABLE_KEY_SIZE], const struct variable_row *row,
                          const char *holder);
const struct variable_row *keeping_find_variable(const keeping_changes *changes, const char *key,
                                                 const char **holder);

// Whether players may be told of the value with this key.
bool keeping_shows_variable(const battle_pack *pack, const char *key);

// Returns NULL if the value has never been written.
const variable_value *keeping_find_value(variable_values values, const char *key);

// Sets a value, or adds to it; but refuses what is out of bounds.
MUST_USE bool keeping_set_variable(keeping_changes *changes, const char *key, int64_t value,
                                   bool adds);

// For an empty list: rewrites the values that were written before the clock went back. Until that
// is applied, they do not refill or reset.
void keeping_follow_clock(keeping_changes *changes);

// All of the player's values as the changes leave them. A released unit's are gone.
variable_values keeping_next_variables(const keeping_changes *changes);

// stages.c: entering a stage, and what its battle does to variables.

// What is asked of one who enters. Each also asks all that those before it do.
typedef enum keeping_admission {
    KEEPING_ASK_ROOM,      // For what the stage can give, as in keeping_check_room_for.
    KEEPING_ASK_CONDITION, // The stage's.
    KEEPING_ASK_PAYMENT,   // Its `cost` and its `spends`, which are taken.
} keeping_admission;

MUST_USE bool keeping_enter(keeping_changes *changes, const char *stage, keeping_admission asked);

// Whether the player could enter and pay, with a unit that does not start fallen. `trial` gets a
// copy of the list with the entry, or the refusal, so that one list serves to try many stages.
MUST_USE bool keeping_try_entry(keeping_changes *changes, const char *stage, battle_workspace *work,
                                keeping_changes *trial);

// The seat of a player who has paid to enter, with their line-up, but with no id and no bag.
battle_seat keeping_seat(keeping_changes *changes, const char *stage);

// The `variables` of the player's seat in a setup, or those of one of their units: all that the
// battle can read.
battle_amounts keeping_fix_variables(keeping_changes *changes, const char *stage,
                                     const char *unit_id);

// What the stage's `spends` come to for the player, by key, whether or not they can pay.
battle_amounts keeping_stage_spends(keeping_changes *changes, const char *stage);

// `paid` is what an entry spends, by key. The first takes that, and the second gives it back,
// but for variables that have been reset since.
void keeping_pay_entry(keeping_changes *changes, battle_amounts paid);
void keeping_refund(keeping_changes *changes, battle_amounts paid, int64_t entered_unix_ms);

// Whether the stage has any `sets`.
bool keeping_stage_sets(const battle_pack *pack, const char *stage);

// Writes the stage's `sets`, after any spoils have been taken. The battle need not have ended. A
// win that is not rewarded is to be given as a draw.
void keeping_end_battle(keeping_changes *changes, const battle *state, int seat,
                        battle_outcome outcome, battle_workspace *work);
