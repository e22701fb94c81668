// Finds scenario files, runs them and reports.
#pragma once

#include "workbench/scenarios/scenario.h"

typedef struct suite_settings {
    scenario_content content;
    const char *only; // Text that a scenario's name must have, or NULL.
    bool events;      // Whether to report every event.
    bool json;

    // If set, called after each scenario. It may take away the lines of a report in text.
    void (*drain)(buffer *out);
} suite_settings;

// Runs the scenarios of at least one file or folder, and appends the report. Returns whether all
// passed. A path that holds no scenario counts as a failure.
bool suite_run(buffer *out, const suite_settings *settings, char *const *paths, size_t count);
