// Files of secrets, one a line. Any of them is good, so that a new one can overlap the old.
#pragma once

#include "base/buffer.h"
#include "base/failure.h"

typedef struct secret {
    char *text; // Without the spaces around it.
    int line;
} secret;

// A zeroed list is empty.
typedef struct secrets {
    secret *entries;
    size_t count;
} secrets;

// Blank lines are skipped. A NULL path gives an empty list, as does a failure.
MUST_USE bool secrets_read(const char *path, secrets *list, failure *why);
void secrets_free(secrets *list);

// Returns the line of the secret that equals `offered`, or 0. The time that it takes tells nothing
// of how near the offer came.
int secrets_find(const secrets *list, slice offered);
