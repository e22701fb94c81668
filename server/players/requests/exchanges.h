// A player's requests to list exchanges, and to make one exactly once under a key of their own.
#pragma once

#include "server/core/requests.h"
#include "storage/operations/players/exchanges.h"

enum {
    EXCHANGE_KEY_LENGTH_MAX = 64,
};

extern const core_part exchanges_part;

request_handler exchanges_handle_list;

// Awaits the storage_exchange that has used the request's `key`, or NULL.
void exchanges_look_up(struct request *request, request_continuation *next);

// Answers as the first time; or refuses, if that was another request.
void exchanges_answer_again(const struct request *request, const storage_exchange *earlier);

// For a key that has just been found unused. No other request can have used it since the read was
// queued: a player has one connection, whose requests wait for each other, and an earlier
// connection's are dropped at the login.
request_handler exchanges_handle_make;
