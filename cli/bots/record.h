// What all the bots in one battle have been told of it. The first to hear of a step checks it and
// works it into the state; each of the others only has to have been told the same.
#pragma once

#include "cli/bots/bot.h"

enum {
    BOTS_SPECTATOR_VIEW = 2, // After the two sides'.
    BOTS_NO_WINNER = 2,
};

// Finds or begins the battle's record. Each hold needs a release.
bots_record *bots_record_hold(bots_swarm *swarm, const char *id);
void bots_record_release(bots_swarm *swarm, bots_record *record);

const char *bots_record_id(const bots_record *record);

// The latest state known in the bot's view, or NULL. Only checking bots keep one.
const cJSON *bots_record_state(const bots_bot *bot);

// That state's unit of this number, or NULL.
const cJSON *bots_record_unit(const bots_bot *bot, int64_t id);

// Takes a whole state that the bot was sent, and checks it against the events so far.
void bots_record_state_told(const bots_bot *bot, const cJSON *state);

// Whether a teammate was sent this step as exactly these bytes.
bool bots_record_knows_step(const bots_bot *bot, int64_t step, uint64_t text_digest);

// Checks a step's events. `text_digest` is of the message that brought them.
void bots_record_step_told(const bots_bot *bot, int64_t step, const cJSON *events,
                           uint64_t text_digest);

// Checks that everyone is told of the same winner: a side, or BOTS_NO_WINNER.
void bots_record_winner_told(const bots_bot *bot, int winner);

// Whether a step of the stored replay holds what that view saw happen to its players' units.
bool bots_record_matches_replay(const bots_record *record, int view_index, int64_t step,
                                const cJSON *events);

// Notes that a command for the bot's open prompt has just been sent.
void bots_record_commanded(const bots_bot *bot);

// Notes that the bot's open prompt will wait for something other than the bots' commands.
void bots_record_held_up(const bots_bot *bot);

// Counts a step that has arrived, and how long after the last command.
void bots_record_count_step(const bots_bot *bot, int64_t step);
