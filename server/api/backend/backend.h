// The routes for the studio's backend, which server/api/routes.c lists. docs/backend.md and
// docs/openapi.json describe them.
#pragma once

#include "server/api/calls/call.h"
#include "storage/operations/battles/results.h"
#include "storage/operations/players/accounts.h"

// Ends with NULL.
extern const char *const backend_battle_statuses[];

// In create.c.
call_handler backend_handle_create;
call_handler backend_handle_resolve;

// In battles.c.
call_handler backend_handle_battle;
call_handler backend_handle_battles;
call_handler backend_handle_abort;

// Answers with this status and the battle's summary; or with a 404 if that is NULL.
void backend_send_summary(struct call *call, const storage_summary *summary, int http_code);

// In ladders.c.
call_handler backend_handle_ratings;
call_handler backend_handle_set_rating;
call_handler backend_handle_leaderboard;

enum {
    BACKEND_RESULTS_WAIT_MS_MAX = 60000,
};

// In results.c. The first wakes the calls that wait for a result.
void backend_announce_result(void *owner);
call_handler backend_handle_results;

// In players.c.
call_handler backend_handle_roster;
call_handler backend_handle_set_roster;

// Returns the player of the path, from what storage has read of them; or refuses, and returns NULL.
struct player *backend_find_player(struct call *call, const storage_account *account);

// In grants.c.
call_handler backend_handle_grant;
call_handler backend_handle_deduction;

// In variables.c.
call_handler backend_handle_variables;
call_handler backend_handle_set_variables;
