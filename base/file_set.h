// Named files held in memory, whether read from a folder or built into the program.
#pragma once

#include <stddef.h>

typedef struct file_entry {
    const char *name;
    const char *data; // Followed by a NUL.
    size_t length;
} file_entry;

typedef struct file_set {
    const file_entry *files;
    size_t count;
} file_set;
