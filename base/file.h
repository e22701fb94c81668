// Whole files and folders. These block, so the server's loop does not call them once it serves.
#pragma once

#include <sys/types.h>

#include "base/buffer.h"
#include "base/failure.h"

// Appends the file to `out`. Fails, naming the path, if it is longer than `bytes_max`.
MUST_USE bool file_read(const char *path, size_t bytes_max, buffer *out, failure *why);

// Replaces the file in one step, so that a reader or a crash sees the old one or the new one.
// A symbolic link is followed, and stays.
MUST_USE bool file_write(const char *path, slice bytes, mode_t mode, failure *why);

// Makes the folder and any missing parents.
MUST_USE bool file_make_folder(const char *path, mode_t mode, failure *why);
