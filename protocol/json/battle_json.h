// The engine's data as JSON, for the wire, for storage and for designers' tools.
#pragma once

#include "base/json_read.h"
#include "base/memory.h"
#include "battle/record.h"

// A number that the engine holds in ten-thousandths. Reading rounds to the nearest.
void battle_json_write_number(buffer *out, const char *key, int64_t value);
MUST_USE bool battle_json_read_number(const cJSON *item, const char *field, int64_t *value,
                                      failure *why);

// Adds the members that the view sees to an open object or array.
void battle_json_write_record(buffer *out, battle_record record, int view);

// A message in no encoding yet: the members of a JSON object, those of `head_members`, and then
// what a view sees of a record. Any of the three may be empty.
typedef struct battle_json_message {
    slice head;
    battle_record record;
    const char *list; // The key of a list that holds the record; NULL if it holds members.
    int view;
    battle_record head_members; // They need no parsing, and every view sees them.
} battle_json_message;

// Appends the whole object, with no comma before it. The head must not lie in `out`.
void battle_json_write_message(buffer *out, const battle_json_message *message);

// Adds the state's members (`stage`, `mode`, `content`, `round`, `units` and the rest) to an open
// object.
void battle_json_write_state(buffer *out, const battle *state, int view, battle_workspace *work);

// Writes the array of the latest advance's events.
void battle_json_write_events(buffer *out, const char *key, int view, const battle_workspace *work);

// Reads `unit` with `skill` and the aim, or with `picks`, without judging whether they are legal
// now. A skill that the tables lack gives a command that battle_check refuses.
MUST_USE bool battle_json_read_command(const cJSON *object, const battle_pack *pack,
                                       battle_command *command, failure *why);

// Writes what is read above; `kind` unless it is a choice; and `by` unless it is a player's. A pass
// has no `skill`.
void battle_json_write_command(buffer *out, const char *key, const battle_pack *pack,
                               const battle_command *command);

// Adds only the skill and the aim to an open object.
void battle_json_write_choice(buffer *out, const battle_pack *pack, const battle_command *command);

// The words for a command's `kind` and `by`, in the order of their enums, and then NULL.
extern const char *const battle_json_command_kinds[];
extern const char *const battle_json_command_givers[];

// The kind of a parsed event, or BATTLE_EVENT_KINDS if this release knows none such.
battle_kind battle_json_event_kind(const cJSON *event);

// The reducer of docs/events.md: changes a parsed state by one event. Returns false if the event
// does not fit the state.
MUST_USE bool battle_json_apply_event(cJSON *state, const cJSON *event);
