// Parties on the server: their requests, their pushes, their clocks and their storage.
#pragma once

#include "party/party.h"
#include "server/battles/battles.h"
#include "storage/operations/social/parties.h"

typedef enum party_role {
    PARTY_ROLE_NONE,
    PARTY_ROLE_MEMBER,
    PARTY_ROLE_LEADER,
} party_role;

extern const core_part parties_part;

// They have joined or left a party, or theirs has other members or another leader.
DECLARE_HOOK(void, party_changed, struct core *core, struct player *player);

party_role parties_role(const struct core *core, const struct player *player);

// As party_has_company.
bool parties_has_company(const struct core *core, const struct player *player);

// Lists who fights with the player, on side 0: their party in order of joining, offline members
// and companions included, or else the player alone. Returns how many.
size_t parties_entrants(struct core *core, struct player *player,
                        battle_entrant entrants[BATTLE_SEATS_MAX]);

// The same without the companions.
size_t parties_people(struct core *core, struct player *player,
                      struct player *people[BATTLE_SEATS_MAX]);

size_t parties_count(const struct core *core);

// Takes over parties from another node. Their players are in memory by now.
void parties_adopt(struct core *core, const storage_parties *stored);

// The state machine, and the time to hand it. Whoever changes it answers their request and then
// calls parties_publish, which stores and pushes what has changed.
party_registry *parties_registry(const struct core *core);
int64_t parties_now(const struct core *core);
void parties_publish(struct core *core);

// Returns whether the verdict is good, and otherwise refuses the request.
MUST_USE bool parties_check(const struct request *request, party_verdict verdict);

request_handler parties_handle_invite;
request_handler parties_handle_accept;
request_handler parties_handle_decline;
request_handler parties_handle_join;
request_handler parties_handle_add_bot;
request_handler parties_handle_leave;
request_handler parties_handle_kick;
request_handler parties_handle_promote;
request_handler parties_handle_disband;
request_handler parties_handle_battle_start;
