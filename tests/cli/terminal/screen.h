// `turnstone` on a pseudo-terminal, as a person has it.
#pragma once

#include "tests/support/server.h"

typedef struct screen {
    pid_t pid;
    int terminal;
    buffer shown;
    size_t seen; // How much of that earlier waits have passed.
} screen;

screen screen_open(const char *const *arguments);

// Presses these keys.
void screen_type(const screen *self, const char *keys);

// Waits until the text is shown, after whatever was last waited for.
void screen_await(screen *self, const char *text);

// Waits for the program to end, and returns its exit status.
int screen_close(screen *self);

// Starts the server on these files, each a path under `tables/` and its text.
void serve_tables(server *host, const char *const files[][2], size_t count);
