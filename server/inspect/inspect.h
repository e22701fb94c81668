// Reading a server's database from outside, while that server may be running. All in this folder
// blocks, so the server's loop does not call it.
#pragma once

#include "storage/storage.h"

// A callback that puts an operation's result in `*result`, where it lasts as long as its batch.
storage_callback inspect_keep(const void **result);

// Runs the batch, which sees the database as of one instant, and calls its callbacks.
MUST_USE bool inspect_read(storage *store, storage_batch *batch, failure *why);
