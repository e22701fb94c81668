// Requests about an invitation, a challenge or a battle that another node holds. Such a request
// is sent to that node, whose ordinary handler runs it for a stand-in of the sender. A refusal
// comes back as the reply, and nothing has moved. If the handler needs the sender in person, they
// are sent there with the request, which runs again; they then get its reply, those of the requests
// that were behind it, and `goodbye moved`.
#pragma once

#include "server/cluster/mail.h"

extern const core_part forwarding_part;

// Takes over a checked request if its subject may be on another node. If it proves to be here or
// nowhere, the request is dispatched again.
MUST_USE bool forwarding_take(struct request *request);

letter_handler forwarding_handle_letter;
