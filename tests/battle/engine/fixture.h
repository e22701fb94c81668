// A battle on tables that a test writes itself, with ' for ".
#pragma once

#include "tests/battle/engine/games/game.h"

typedef struct fixture {
    battle_pack *pack;
    battle_workspace *work;
    battle_seat seat;
    battle_setup setup;
    size_t size;
    battle *state;
    battle_progress status;
    failure why;
    buffer json;
} fixture;

// Each test runs in a process of its own, so one serves them all.
extern fixture given;

void fixture_compile(const char *tables);
void fixture_use_sample(void);

// Starts a battle from the setup, and advances it to its first decision.
void fixture_start(void);

// The same on the stage `field`, for one player with the unit `hero` and two of the item `tonic`.
void fixture_fight(const char *tables);
void fixture_free(void);

battle_command command_to(int unit, const char *skill, int target);
battle_progress advance_with(battle_command command);

// Gives every decider's choice to the AI, or to the timeout.
battle_progress advance_by(battle_by by);

// Whether the latest events, as JSON with ' for ", hold this text.
bool events_say(int view, const char *text);

// The same of the state, and of the first seat's prompt.
bool state_says(int view, const char *text);
bool prompt_says(const char *text);
