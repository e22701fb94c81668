// A batch is a list of operations that become one transaction. The core fills one, the storage
// thread runs it, and the core then hears the results, in order. Operations copy their arguments.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct storage_batch storage_batch;

// Hears an operation's result once its batch has committed. The result lives only for the call.
typedef struct storage_callback {
    void (*done)(void *context, const void *result);
    void *context;
} storage_callback;

storage_batch *storage_batch_new(void);

// Calls the callbacks of a batch that has committed.
void storage_batch_complete(storage_batch *batch);
void storage_batch_free(storage_batch *batch);

bool storage_batch_is_empty(const storage_batch *batch);
bool storage_batch_writes(const storage_batch *batch);

// Makes it a batch that writes, though it may change nothing. Any such renews a node's lease.
void storage_batch_force_commit(storage_batch *batch);

// Roughly the memory that its operations hold.
size_t storage_batch_bytes(const storage_batch *batch);

// Returns zeroed memory that lives as long as the batch. A callback's context belongs here, since a
// batch that never commits calls nobody.
void *storage_batch_scratch(storage_batch *batch, size_t size);

// Adds up how long the database takes over operations. It belongs to the storage thread while a
// batch that uses it runs.
typedef struct storage_stopwatch {
    int64_t (*clock_us)(void *context);
    void *context;
    int64_t elapsed_us;
} storage_stopwatch;

// Times the next operation with a callback that is queued. NULL takes that back.
void storage_batch_time_next(storage_batch *batch, storage_stopwatch *watch);

// Calls back, with no result, once all that was queued before it is durable.
void storage_barrier(storage_batch *batch, storage_callback callback);
