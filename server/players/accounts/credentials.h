// The ways in which a guest's account outlives its device: a transfer code, or a link to an
// identity of the studio's backend.
#pragma once

#include "server/core/requests.h"

enum {
    TRANSFER_KEY_LENGTH_MAX = 128,
};

extern const core_part credentials_part;

request_handler credentials_handle_code;
request_handler credentials_handle_link;

// For a `login` with a `transfer_code`.
request_handler credentials_log_in;
