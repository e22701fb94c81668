// A recording in words. This needs no engine, so any later release can tell any battle.
#pragma once

#include "server/inspect/recording.h"
#include "workbench/narration/styled.h"

enum {
    STORY_TIME_SIZE = 32,
};

// Writes the combat log, between the units as they began and as they ended.
void story_write(const recording *record, bool verbose, styled_text *out);

// Writes the time in UTC, to the second.
void story_format_time(char text[STORY_TIME_SIZE], int64_t unix_ms);
