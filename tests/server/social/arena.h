// A small game for the social tests, a world and a server that play it, and the steps that their
// stories share.
#pragma once

#include <criterion/criterion.h>

#include "tests/support/server.h"
#include "tests/support/world.h"

enum {
    INVITE_MS = 30000,
    WINDOW_MS = 60000,
    FILL_MS = 20000,
};

// A knight falls to three jabs. `scheme` gives its user the status `secret_plan`, which only allies
// see. The stage `pit` is for players against players, `toll_pit` costs the 10 gold that a new
// player has, and `cave` has a rat. The queues are given.
#define ARENA_WITH_QUEUES(queues)                                                                  \
    ARENA_WITH("'starter_units':['knight'],'starter_assets':{'gold':10}", "{'gold':10}", queues)

// The same with other columns of `game`, and another cost of `toll_pit`.
#define ARENA_WITH(game, toll, queues)                                                             \
    "{'game':[{'id':'game'," game "}],'items':[{'id':'key'},{'id':'gem'}],"                        \
    "'pipelines':[{'id':'plain'}],"                                                                \
    "'statuses':[{'id':'secret_plan','visible':'allies'}],"                                        \
    "'skills':[{'id':'jab','slot':'basic',"                                                        \
    "'effects':[{'kind':'hit','pipeline':'plain','amount':40}]},"                                  \
    "{'id':'scheme','aim':'none','effects':[{'kind':'apply','status':'secret_plan'}]}],"           \
    "'units':[{'id':'knight','kind':'hero','skills':['jab','scheme']},"                            \
    "{'id':'rat','stats':{'speed':1},'skills':['jab']}],"                                          \
    "'companions':[{'id':'squire','name':'Squire','units':['knight']},"                            \
    "{'id':'monk','name':'Monk','units':['knight']}],"                                             \
    "'stages':[{'id':'pit','order':1},{'id':'toll_pit','order':2,'cost':" toll "},"                \
    "{'id':'cave','order':3,'waves':[{'units':['rat']}]}],"                                        \
    "'queues':[" queues "]}"

extern world realm;
extern server live;

// For a suite's `init` and `fini`. The queues are `duel` (ranked), `fives`, `toll`, and `pairs`
// (ranked), which the AI fills.
void arena_begin(void);
void arena_end(void);
void live_begin(void);
void live_end(void);

// Restarts the world with pauses and limits on, but with room for any test's requests and guests.
void arena_limit_rates(void);

// Kills the live server with SIGKILL and starts it again.
void live_crash(void);

client *login(const char *name);

// Logs in `count` players of the world, and makes them a party led by the first.
void login_party(client **members, size_t count);

// A request whose only field is `player`.
const cJSON *ask_about(client *self, const char *type, const client *other);
void refused_about(client *self, const char *code, const char *type, const client *other);

// Takes the oldest push of this type, and checks its `from`.
const cJSON *expect_from(client *self, const char *type, const client *sender);

void befriend(client *one, client *other);
void block(client *self, const client *other, bool on);

// Starts a battle in `pit` by a challenge, with the challenger on side 0, and returns its id.
const char *start_duel(client *challenger, client *target);

// The player's rating in a ranked queue, from queue_list.
int64_t rating_in(client *self, const char *queue);
