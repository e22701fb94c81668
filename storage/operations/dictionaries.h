// Definitions that the stored steps of many battles share. One server writes a dictionary, and only
// ever adds to it. It is kept for as long as it has a user: that server, or a battle's replay.
#pragma once

#include <stdint.h>

#include "base/buffer.h"
#include "storage/sql/batch.h"

// The user that stands for the server. One that crashes leaves its last dictionary for good.
#define STORAGE_DICTIONARY_WRITER ""

// `start` is how many bytes the dictionary had before these.
void storage_dictionary_extend(storage_batch *batch, int64_t dictionary, int64_t start,
                               slice definitions);

// `user` is a battle's id, or the writer. Pruning releases what a battle uses.
void storage_dictionary_use(storage_batch *batch, int64_t dictionary, const char *user);
void storage_dictionary_release(storage_batch *batch, int64_t dictionary, const char *user);
