// Where a game's table files come from: a folder, or the sample game that is built in.
#pragma once

#include "base/buffer.h"
#include "base/failure.h"
#include "base/file_set.h"
#include "base/memory.h"

enum {
    CONTENT_FILES_MAX = 1024,
    CONTENT_BYTES_MAX = 128 << 20, // Of all files together.
};

extern const file_set content_sample;

// The games that one can start from, of which the first is the sample. The names end with NULL.
extern const char *const content_game_names[];
extern const file_set *const content_games[];

// Reads the table files that lie directly in a folder, in the order of their names; or the one
// file, such as a workbook, that `path` is. Fails if there is none. The result lives in `pool`.
// It blocks, and is safe on any thread.
MUST_USE bool content_read_folder(const char *path, arena *pool, file_set *files, failure *why);

// Appends bytes that differ whenever the folder's table files have changed, without reading them.
void content_stamp_folder(const char *path, buffer *stamp);
