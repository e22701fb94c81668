// Which values of a stored message are hidden from which views, so that one message serves all.
//
// A list of secrets has a varint for each value that some view does not see. Its low four bits are
// the views that do. The rest is how many values come between it and the secret before, or the
// start. Values count in the order of their JSON, from the message itself, objects and lists too.
#pragma once

#include "base/json_read.h"
#include "battle/record.h"

// Appends the list, for a message that holds what any view with a bit in `views` sees.
void secrets_list(battle_record message, unsigned views, buffer *out);

// Returns what the view sees, which shares memory with the message and `pool`; or NULL if the list
// does not fit the message. Any bytes are safe.
const cJSON *secrets_hide(const cJSON *message, slice secrets, int view, arena *pool);
