// The one way in which what a player keeps is changed: the rules of battle/keeping.h draw up a
// list, and this applies it.
#pragma once

#include "battle/keeping.h"
#include "server/core/requests.h"
#include "server/players/players.h"

// The player as the rules see one, until their next change.
keeping_player changes_view(const struct core *core, const struct player *player);

// An empty list, under the present tables and with fresh dice.
keeping_changes changes_begin(struct core *core, const struct player *player, arena *pool);

// The same for judging and showing alone: its dice are always the same.
keeping_changes changes_look(struct core *core, const struct player *player, arena *pool);

// Applies all of a list that was begun in this input, in memory and in the open batch. `reference`
// and `reason` are the ledger's, as in wallet_pay. The caller tells `profiles_changed`.
void changes_apply(struct core *core, struct player *player, const char *reference,
                   const char *reason, keeping_changes *changes);

// Answers a request that the rules have refused.
void changes_refuse(struct request *request, const keeping_changes *changes);

// Adds `locked` to an open object: the refusal that the request's player would get if they tried.
void changes_write_lock(const struct request *request, buffer *out, const keeping_changes *changes);

// As keeping_enter, with a refusal that names the player and outlasts the list.
MUST_USE bool changes_enter(keeping_changes *changes, const struct player *player,
                            const battle_stage *stage, keeping_admission asked, refusal *refused);

// Adds to an open object what became of instances: `made` and `changed`, which list them whole, and
// `released`, which lists ids. A list that would be empty is left out.
void changes_write_instances(buffer *out, const keeping_changes *changes);
