// Logging in on any node. One who has no home gets this node as theirs; one who has another is
// given their token here, and is sent there.
#pragma once

#include "server/cluster/mail.h"

extern const core_part logins_part;

// For a ticket that was shown to another node.
letter_handler logins_handle_identity;
