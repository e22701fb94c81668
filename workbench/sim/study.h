// A study is the trials of one run of `sim`, and the figures that every form of report shows.
#pragma once

#include "base/json_read.h"
#include "content/build.h"
#include "workbench/sim/trial.h"

enum {
    STUDY_TRIALS_MAX = 256,
    STUDY_SWEEPS_MAX = 8,
};

typedef enum study_kind {
    STUDY_SINGLE,
    STUDY_AGAINST, // The first trial is the old tables', the second the new.
    STUDY_SWEEP,
} study_kind;

// A share with its 95% interval.
typedef struct study_estimate {
    double value;
    double low;
    double high;
} study_estimate;

typedef struct study_difference {
    int64_t battles;     // Whose events differ.
    int64_t won;         // Now, and not before.
    int64_t lost;        // Won before, and not now.
    study_estimate wins; // The change of the win rate.

    size_t battle; // These count from 1, and are of the first battle that differs.
    size_t event;
    int round;
    const char *skill; // Of the last action before it, or NULL.
    char *events[2];   // As JSON, before and after; NULL for a battle that had ended.
} study_difference;

// One cell, and the values to try in it.
typedef struct study_sweep {
    const char *cell;
    const table_cell *values; // A list.
} study_sweep;

// Start from a zeroed one: add any sweeps, prepare it, run it, and free it however far it got.
typedef struct study {
    study_kind kind;
    study_sweep sweeps[STUDY_SWEEPS_MAX];
    compiler_override changes[STUDY_SWEEPS_MAX]; // Where each sweep's cell is.
    size_t sweep_count;
    const char *cell; // The cells of all the sweeps, for people.
    trial trials[STUDY_TRIALS_MAX];
    size_t count;
    study_difference difference;
    arena pool;
} study;

// Adds a sweep that is written TABLE:ROW:COLUMN=VALUE,VALUE...
MUST_USE bool study_add_sweep(study *self, const char *text, failure *why);

// Compiles the tables of every trial. `against` is older tables to compare with, or
// NULL; it does not go with sweeps. If tables are refused, `problems` lists why. The plan must
// outlive the study.
MUST_USE bool study_prepare(study *self, const trial_plan *plan, content_source source,
                            const content_source *against, buffer *problems, failure *why);

// Plays every trial, and compares two that are against each other.
MUST_USE bool study_run(study *self, trial_progress *progress, failure *why);

// The value of a sweep in a trial. The trials are every combination, the last sweep changing
// fastest.
const char *study_swept_value(const study *self, size_t trial_index, size_t sweep_index);

study_estimate study_win_rate(const trial *run);
double study_mean_rounds(const trial *run);

// The fewest rounds within which this many of a hundred battles ended; for 0, the shortest.
int study_rounds_within(const trial *run, int percent);

// For each battle, in whole units; or with TALLY_FALLEN and TALLY_CRITS, as a share.
double study_average(const trial *run, const tally_line *line, tally_measure measure);

void study_free(study *self);

void study_write_json(buffer *out, const study *self);
void study_write_text(buffer *out, const study *self);
void study_write_html(buffer *out, const study *self);
