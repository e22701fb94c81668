// Runs batches on a thread of their own, one at a time, so that the loop never waits for the disk.
#pragma once

#include <uv.h>

#include "storage/storage.h"

typedef struct storage_thread storage_thread;

// Called on the loop. `why` is NULL if the batch has committed.
typedef void storage_thread_callback(void *context, storage_batch *batch, const failure *why);

// The thread has the database to itself until it is stopped.
storage_thread *storage_thread_start(uv_loop_t *loop, storage *store,
                                     storage_thread_callback *finished, void *context);

// The batch before must have finished.
void storage_thread_submit(storage_thread *thread, storage_batch *batch);

// No batch may be out. The memory is released as the loop runs on.
void storage_thread_stop(storage_thread *thread);
