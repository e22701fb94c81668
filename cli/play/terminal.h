// The player's keyboard and screen. Waiting for a line runs the event loop, and whatever is written
// meanwhile appears above the line being edited. Without a terminal it reads and writes plainly.
#pragma once

#include <uv.h>

#include "workbench/narration/styled.h"

typedef struct play_terminal play_terminal;

typedef struct play_terminal_hooks {
    void *context;

    // Asked often, so that the prompt can change while the player types.
    void (*write_prompt)(void *context, styled_text *out);

    // Appends the words that may follow `before`, each with its NUL.
    void (*list_words)(void *context, const char *before, buffer *words);
} play_terminal_hooks;

play_terminal *play_terminal_open(uv_loop_t *loop, play_terminal_hooks hooks);

// Shows what is left, and restores the terminal. The loop must run once more to release it.
void play_terminal_close(play_terminal *terminal);

// Where to write whole lines. They are shown at the next wait.
styled_text *play_terminal_output(play_terminal *terminal);

bool play_terminal_is_interactive(const play_terminal *terminal);
size_t play_terminal_columns(const play_terminal *terminal);

// Ends every wait, now and from now on. Ctrl-C and SIGTERM do the same.
void play_terminal_stop(play_terminal *terminal);
bool play_terminal_is_stopped(const play_terminal *terminal);

// Returns the next line, without its newline and valid until the next call; or NULL at the end of
// the input or once stopped.
char *play_terminal_read_line(play_terminal *terminal);

// Runs the loop until something has happened, for a fraction of a second at most.
void play_terminal_wait(play_terminal *terminal);

// Lets time pass. Returns false, early, if it is stopped or the player has entered a line.
bool play_terminal_pause(play_terminal *terminal, int64_t milliseconds);

// Whether the text has been shown since the last time that this was true, within the last 64 KiB.
bool play_terminal_take_shown(play_terminal *terminal, const char *text);
