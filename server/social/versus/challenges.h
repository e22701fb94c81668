// Direct challenges: an unranked battle between two players, each with the party that they lead.
// A player has one challenge out at a time, which lasts as long as an invitation.
#pragma once

#include "server/core/requests.h"

extern const core_part challenges_part;

// Ends the challenge, if there is one, without a word to the challenger.
void challenges_withdraw(struct core *core, const char *challenger, const char *target);

request_handler challenges_handle_send;
request_handler challenges_handle_accept;
request_handler challenges_handle_decline;
