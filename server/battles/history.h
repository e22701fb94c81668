// A player's past battles and their replays, read from storage a page at a time.
#pragma once

#include "server/core/requests.h"
#include "storage/operations/battles.h"

// Adds `steps` to an open object: those of the record from the index `first` on.
void history_write_steps(buffer *out, const storage_battle *record, size_t first);

request_handler history_handle_list;
request_handler history_handle_replay;
