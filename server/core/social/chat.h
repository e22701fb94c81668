// Chat beyond the party: world, zone, private and recruit.
#pragma once

#include "server/core/cluster/post.h"
#include "server/core/requests.h"

enum {
    CHAT_BURST = 5,
    CHAT_INTERVAL_MS = 1000,
};

extern const core_part chat_part;

// Ends with NULL.
extern const char *const chat_channels[];

request_handler chat_handle_send;
letter_handler chat_handle_letter;
