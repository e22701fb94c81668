// The rules engine. A battle is plain data in memory that the caller owns: start it from a setup,
// ask who must decide and what is legal, advance it with commands, save it and load it. There is no
// I/O or clock, and the same setup and commands give the same battle everywhere. Nothing allocates,
// but that saving appends to the caller's buffer.
#pragma once

#include "base/buffer.h"
#include "base/failure.h"
#include "battle/pack.h"
#include "battle/roster.h"

enum {
    BATTLE_RULES_VERSION = 2, // Rises whenever the same inputs could give another battle.
    BATTLE_SEED_BYTES = 32,
    BATTLE_SIDES = 2,
    BATTLE_SEATS_MAX = 16,
    BATTLE_UNITS_MAX = 64,
    BATTLE_PICKS_MAX = 16,
    BATTLE_CATCHES_MAX = 32,         // In one battle.
    BATTLE_GIVEN_INSTANCES_MAX = 10, // Of one kind, in one seat's rewards.
    BATTLE_NO_SEAT = -1,
    BATTLE_NO_UNIT = 0,        // Units' ids start at 1.
    BATTLE_PASS = -1,          // In place of a skill, from battle_choose when none will do.
    BATTLE_UNKNOWN = -2,       // A skill or option that the tables lack.
    BATTLE_NUMBER_ONE = 10000, // Numbers that are not whole are in ten-thousandths.

    // A choice and a queued command for each unit, and one of each other kind for each seat.
    BATTLE_COMMANDS_MAX = 2 * BATTLE_UNITS_MAX + 3 * BATTLE_SEATS_MAX,
};

// Whose eyes: a side's number, or one of these.
enum {
    BATTLE_VIEW_SPECTATOR = BATTLE_SIDES,
    BATTLE_VIEW_FULL,
    BATTLE_VIEWS,
};

typedef struct battle battle;

// Working memory for one thread's battles. It holds the events of the latest advance.
typedef struct battle_workspace battle_workspace;

// One player's, or one AI companion's, part in a battle.
typedef struct battle_seat {
    const char *player; // Shown as its units' `owner`.
    int side;
    int level;
    battle_builds lineup;
    battle_amounts bag;
    battle_amounts variables; // By their keys: see variables.h. The rest have their first values.
} battle_seat;

typedef struct battle_setup {
    const char *stage;
    uint8_t seed[BATTLE_SEED_BYTES];
    const battle_seat *seats;
    size_t seat_count;
    battle_builds enemies; // These, or seats on side 1, take the place of the stage's waves.
} battle_setup;

typedef enum battle_command_kind {
    BATTLE_COMMAND_CHOICE,    // Answers the open decision for `unit`.
    BATTLE_COMMAND_QUEUED,    // Is held for the unit's next decision, or cuts in out of turn.
    BATTLE_COMMAND_SURRENDER, // Gives up for the side of `unit`. If both do, it is a draw.
    BATTLE_COMMAND_WITHDRAW,  // Empties the bag, and drops the queued commands, of `unit`'s seat.

    // For this step's rewards: the share of the battle, which is `target` in ten-thousandths, for
    // which the player of `unit`'s seat was there. Without one it is all.
    BATTLE_COMMAND_PARTICIPATION,
} battle_command_kind;

typedef enum battle_by {
    BATTLE_BY_PLAYER,
    BATTLE_BY_TIMEOUT,
    BATTLE_BY_AI,
    BATTLE_BY_TRIGGER,
} battle_by;

// What a command gives beside `target`.
typedef enum battle_aim {
    BATTLE_AIM_PLAIN,
    BATTLE_AIM_POSITION,
    BATTLE_AIM_DIRECTION,
    BATTLE_AIM_OPTION,
    BATTLE_AIM_PICKS, // Its `skill` is BATTLE_PASS.
} battle_aim;

// The answer to a choice from a group: places among what the prompt offers, from 0.
typedef struct battle_picks {
    uint8_t count;
    uint8_t at[BATTLE_PICKS_MAX];
} battle_picks;

// Plain data, which means something only with the battle's own pack.
typedef struct battle_command {
    battle_command_kind kind;
    battle_by by;
    int unit;
    int skill;    // From battle_skill_find.
    int instance; // Which of the unit's like skills, as prompts number them; 0 for the first legal.
    int target;
    battle_aim aim;
    int option; // From battle_option_find.
    battle_picks picks;
    int64_t x; // Of a position; or a direction's degrees.
    int64_t y;
} battle_command;

typedef struct battle_commands {
    const battle_command *entries; // A later one replaces an earlier of its kind and unit.
    size_t count;
} battle_commands;

typedef enum battle_verdict {
    BATTLE_LEGAL,
    BATTLE_MALFORMED,
    BATTLE_NOT_YOUR_UNIT,
    BATTLE_ILLEGAL_SKILL,
    BATTLE_ILLEGAL_TARGET,
} battle_verdict;

typedef enum battle_progress {
    BATTLE_DECIDING,
    BATTLE_ENDED,
    BATTLE_FAULT, // A broken invariant. The battle cannot go on.
} battle_progress;

typedef enum battle_outcome {
    BATTLE_VICTORY,
    BATTLE_DEFEAT,
    BATTLE_DRAW,
    BATTLE_FLED,
} battle_outcome;
extern const char *const battle_outcome_names[];

typedef struct battle_decider {
    int unit;
    int seat;
} battle_decider;

// The seats' units that have a choice now: perhaps none. Monsters choose inside the engine.
typedef struct battle_decision {
    bool mid_resolution;
    size_t count;
    battle_decider deciders[BATTLE_UNITS_MAX];
} battle_decision;

enum {
    BATTLE_AMOUNTS_MAX = 32,
};

// What one seat takes out of a battle.
typedef struct battle_spoils {
    battle_amount rewards[BATTLE_AMOUNTS_MAX];
    size_t reward_count;
    battle_amount used[BATTLE_AMOUNTS_MAX]; // From its bag.
    size_t used_count;
} battle_spoils;

// Zeroed memory of this size is a workspace.
size_t battle_workspace_size(void);

// Checks a setup and returns the bytes that its battle needs, or 0.
size_t battle_size(const battle_pack *pack, const battle_setup *setup, failure *why);

// Lays out the battle, before any opening effect, in battle_size bytes of `memory`. That need not
// be zeroed, and what the battle does not come to use is never touched. The pack and the setup must
// outlive it. The first battle_advance, with no commands, reaches the first decision.
battle *battle_start(void *memory, const battle_pack *pack, const battle_setup *setup,
                     battle_workspace *work);

typedef enum battle_fit {
    BATTLE_WITH_ROOM, // For all the statuses, objects and choices that it may come to have.
    BATTLE_AT_REST,   // For those that it has. It serves every function that takes a const battle.
} battle_fit;

// Copies a battle into battle_copy_size bytes of other `memory`. One who keeps many battles can
// keep them at rest, and advance a copy with room.
size_t battle_copy_size(const battle *state, battle_fit fit);
battle *battle_copy(void *memory, const battle *state, battle_fit fit);

// Who must be given a command in the next battle_advance.
void battle_get_decision(const battle *state, battle_decision *decision);

// Judges a seat's command, changing nothing.
MUST_USE battle_verdict battle_check(const battle *state, int seat, const battle_command *command,
                                     battle_workspace *work, failure *why);

// Judges `more` legal commands beside those already `given` for the open decision, which they may
// replace: allies cannot count on the same item or shared resource twice. A unit that has no other
// choice may, so that a round can always be answered. battle_advance does not insist on this.
MUST_USE battle_verdict battle_check_spending(const battle *state, battle_commands given,
                                              battle_commands more, battle_workspace *work,
                                              failure *why);

// The command of a unit whose player gave none: `by` is BATTLE_BY_TIMEOUT or BATTLE_BY_AI. It
// changes nothing, the battle's dice included, never spends an item, and leaves alone what the
// commands already `given` will spend.
battle_command battle_choose(const battle *state, battle_commands given, int unit, battle_by by,
                             battle_workspace *work);

// Takes one choice for each decider, and any queued commands and surrenders, and runs to the next
// decision or the end. The work is bounded. The events are left in `work`. An illegal command is a
// fault, so stored commands need no check of their own.
MUST_USE battle_progress battle_advance(battle *state, const battle_command *commands, size_t count,
                                        battle_workspace *work, failure *why);

// Of the latest advance: how many events there were, and how many were actions.
size_t battle_event_count(const battle_workspace *work);
size_t battle_action_count(const battle_workspace *work);

// Whether some view of the latest advance's events differs from the full one.
bool battle_events_have_secrets(const battle_workspace *work);

// From 1.
int battle_round(const battle *state);

// The seat's first unit, whose HP stands for the player's.
int battle_seat_lead(const battle *state, int seat);

// Whether any unit that the seat commands is alive.
bool battle_seat_alive(const battle *state, int seat);

// In whole points, rounded up. Both are 0 for a unit that is not there.
void battle_unit_hp(const battle *state, int unit, int64_t *hp, int64_t *max_hp);

// Of an ended battle.
battle_outcome battle_seat_outcome(const battle *state, int seat);

// The items used so far; and once the battle has ended, the rewards with their drops.
void battle_seat_spoils(const battle *state, int seat, battle_spoils *spoils);

// A digest of the whole state, the same on every machine.
uint64_t battle_hash(const battle *state);

// Appends a versioned snapshot, which every later release can load with the same pack and setup.
void battle_save(const battle *state, buffer *out);

// As battle_start, but continues from a snapshot. Returns NULL if that is damaged.
battle *battle_load(void *memory, const battle_pack *pack, const battle_setup *setup,
                    slice snapshot, battle_workspace *work, failure *why);

// Appends commands in a versioned form for storage, and reads them back.
void battle_commands_save(const battle_command *commands, size_t count, buffer *out);
MUST_USE bool battle_commands_load(slice bytes, battle_command *commands, size_t count_max,
                                   size_t *count);
