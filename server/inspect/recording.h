// All that is kept of one battle, from the database or from an exported file. rerun.h runs it.
#pragma once

#include "base/memory.h"
#include "server/inspect/inspect.h"
#include "storage/operations/battles/battles.h"

enum {
    RECORDING_FILE_BYTES_MAX = 512 << 20,
};

// Start from a zeroed one, and free it whether or not it was filled.
typedef struct recording {
    // With every step from 0 on, whose events are the full view's JSON. Its `terms` and `seats` may
    // be absent.
    storage_battle battle;
    slice tables; // For import_stored.

    arena pool;
    storage_batch *batch;
} recording;

// Reads the file called `name` if there is one, and otherwise the battle with that id.
MUST_USE bool recording_open(recording *out, const char *name, storage_options database,
                             failure *why);

MUST_USE bool recording_load(recording *out, storage *store, const char *id, failure *why);
void recording_free(recording *record);

// In recording_file.c: the exported form, which is JSON and needs nothing else. Any text is safe to
// read.
void recording_write(const recording *record, buffer *out);
MUST_USE bool recording_read(recording *out, slice text, failure *why);
