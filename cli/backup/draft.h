// The file that a backup is written to before it gets its name. A signal that ends the program
// removes it. After a kill or a loss of power, the next backup into that folder does.
#pragma once

#include "base/failure.h"

typedef struct draft {
    char *folder;
    char *path;
    int file;
} draft;

// Makes an empty, private file beside `target`. A program has one draft at a time, and ends it
// whether or not this succeeds.
MUST_USE bool draft_begin(draft *self, const char *target, failure *why);

// Makes it durable, and then gives it the target's name, replacing any file that has it.
MUST_USE bool draft_publish(const draft *self, const char *target, failure *why);

void draft_end(draft *self);
