// Friendship, blocking, and telling friends who comes and goes.
#pragma once

#include "server/cluster/mail.h"
#include "server/core/requests.h"

extern const core_part friends_part;

request_handler friends_handle_add;
request_handler friends_handle_remove;
request_handler friends_handle_block;
letter_handler friends_handle_letter;
