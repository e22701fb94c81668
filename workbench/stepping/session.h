// What the battlefield's commands work on: a tape, a place in it, and what to look out for.
#pragma once

#include "workbench/narration/styled.h"
#include "workbench/stepping/account.h"

enum {
    SESSION_MARKS_MAX = 32,
};

// A stop, or a watch.
typedef struct session_mark {
    char unit[BATTLE_ID_SIZE]; // Its name; for a stop, empty for any.
    char word[BATTLE_ID_SIZE]; // A stop's kind of event; a watch's stat, or empty for all.
    buffer shown;              // What a watch last said.
} session_mark;

typedef struct session_marks {
    session_mark entries[SESSION_MARKS_MAX];
    size_t count;
} session_marks;

typedef struct session {
    tape *tape;
    scenario_content content;
    scenario *fork; // The scenario that `do`, `set` or `roll` made, and that is recorded.
    cJSON *fork_json;

    size_t result;
    size_t passed; // How many of that result's events.
    cJSON *events; // All of them.
    cJSON *state;  // After those that have passed.

    session_marks stops;
    session_marks watches;
    styled_text out;
    bool done;
} session;

typedef enum session_pace {
    SESSION_EVENT,
    SESSION_DECISION,
    SESSION_STOP,
} session_pace;

// session.c: moving about. All that is shown goes to `out`.
void session_seek(session *self, size_t result, size_t passed);
void session_seek_event(session *self, size_t number);
size_t session_event_number(const session *self);

// Passes and shows events, up to one of these or the end. Returns false at the end.
bool session_go(session *self, session_pace pace);

// The latest result that has passed whole, at whose end the battle can be asked things.
size_t session_settled(const session *self);

// Answers the open decision anew, and has the AI play on from there. Takes over `commands`.
MUST_USE bool session_fork(session *self, cJSON *commands, failure *why);

// The same, after setting "UNIT.NAME" at the open decision.
MUST_USE bool session_set(session *self, const char *name, double value, failure *why);

// The same, after playing the current result again with one of its rolls forced.
MUST_USE bool session_force(session *self, battle_forced_roll roll, failure *why);
void session_free(session *self);

// show.c
void show_event(session *self, size_t number, const cJSON *event);
void show_members(session *self, styled_style style, const cJSON *object);
void show_place(session *self);
void show_units(session *self);
void show_prompt(session *self);
void show_failures(session *self, const scenario_failure *failures);

// explain.c. A `stat` or `filter` that is empty means all; hit 0 is the latest.
MUST_USE bool explain_stats(session *self, const char *unit, const char *stat, styled_text *out,
                            failure *why);
MUST_USE bool explain_hit(session *self, int64_t hit, failure *why);
MUST_USE bool explain_why(session *self, const char *filter, failure *why);

// How many of the tape's notes were made up to the latest event; or with `and_after`, up to the
// next one.
size_t explain_notes_so_far(const session *self, bool and_after);

// show_account.c: prints what account.h finds. A `unit` that is empty means all.
void show_idle_effect(session *self, const battle_note *note);
void show_reason(session *self, styled_style style, const cJSON *account); // Ends the line too.
MUST_USE bool show_choices(session *self, const char *unit, failure *why);
void show_dice(session *self);

// commands.c: carries out one line.
MUST_USE bool session_command(session *self, char *line, failure *why);
