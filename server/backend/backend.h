// The routes for the studio's backend, which server/admin/routes.c lists. docs/backend.md and
// docs/openapi.json describe them.
#pragma once

#include "server/admin/call.h"

// Ends with NULL.
extern const char *const backend_battle_statuses[];

// In create.c.
call_handler backend_handle_create;
call_handler backend_handle_resolve;

// In battles.c.
call_handler backend_handle_battle;
call_handler backend_handle_battles;
call_handler backend_handle_abort;

// Answers, with this status, what has become of the battle.
void backend_answer_battle(struct call *call, const char *id, int status);

// In results.c.
call_handler backend_handle_results;

// In players.c.
call_handler backend_handle_roster;
call_handler backend_handle_set_roster;
call_handler backend_handle_grant;
