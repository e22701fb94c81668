// Definitions that the stored steps of many battles share. A server writes one dictionary at a
// time, and only ever adds to it. Pruning deletes one that has neither a writer nor a replay that
// uses it.
#pragma once

#include <stdint.h>

#include "base/buffer.h"
#include "storage/sql/batch.h"

// Makes this server the dictionary's writer, and of no other.
void storage_dictionary_begin(storage_batch *batch, int64_t dictionary);

// This server adds no more to its dictionary, nor to one that it left when it crashed.
void storage_dictionary_end(storage_batch *batch);

// `start` is how many bytes the dictionary had before these.
void storage_dictionary_extend(storage_batch *batch, int64_t dictionary, int64_t start,
                               slice definitions);

// Keeps the dictionary until the battle's replay is pruned.
void storage_dictionary_use(storage_batch *batch, int64_t dictionary, const char *battle);
