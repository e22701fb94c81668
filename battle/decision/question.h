// A `choose` from a group puts a question to each of its choosers. The questions lie in the last
// cells of the stack, so they are parked and saved with it, and no dice are rolled twice.
#pragma once

#include "battle/state/engine.h"

typedef struct question {
    thing chooser;     // A unit, a seat or a side.
    const unit *asked; // The unit whose command answers it, or NULL if the AI does.
    size_t least;
    size_t most;
    battle_picks advice; // What the AI picks.
    group from;
} question;

// Goes through the questions of a stack.
typedef struct question_reader {
    const battle *state;
    const int64_t *cells;
    size_t next;
    size_t end;
} question_reader;

// Whether the battle waits for picks.
static inline bool question_is_open(const battle *state) {
    return state->asked != NULL && state->asked->from != NULL;
}

// Adds a question to the stack's cells. After the last, question_close is given the cell at which
// the first began.
void question_add(engine *run, const question *put);
void question_close(engine *run, int first);

question_reader question_read(const battle *state, const int64_t *cells, int count);
bool question_next(question_reader *in, question *found);

// The open question of a unit that has to decide.
void question_of(const battle *state, const unit *who, question *found);

// The picks of a command that has been judged legal.
battle_picks question_answer(const question *put, const battle_command *command);

battle_verdict question_judge(const battle *state, const unit *who, const battle_command *command,
                              failure *why);

// As battle_choose and battle_legal_commands, for an open question.
battle_command question_choose(const battle *state, const unit *who, battle_by by);
size_t question_list_commands(const battle *state, const unit *who, battle_command *commands,
                              size_t count_max);
