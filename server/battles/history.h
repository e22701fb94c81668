// A player's past battles and their replays, read from storage a page at a time.
#pragma once

#include "server/core/requests.h"
#include "storage/operations/battles/battles.h"
#include "storage/operations/players/accounts.h"

// Adds `steps` to an open object: a page of those from `first` on, in the full view.
void history_write_steps(buffer *out, const storage_battle *record, int64_t first);

request_handler history_handle_list;
request_handler history_handle_replay;

// Writes one of the `battles` of battle_history.
void history_write_entry(buffer *out, const storage_history_entry *entry);
