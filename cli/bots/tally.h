// What a run has counted, and its report.
#pragma once

#include <stdbool.h>

#include "base/buffer.h"
#include "cli/bots/histogram.h"

typedef enum bots_counter {
    BOTS_TURNS, // Each step of each battle, once.
    BOTS_COMMANDS,
    BOTS_BATTLES_STARTED,
    BOTS_BATTLES_ENDED,
    BOTS_BATTLES_WATCHED,
    BOTS_CHATS_HEARD,
    BOTS_PROMPTS_IGNORED,
    BOTS_DEADLINES_WAITED,
    BOTS_WAITS,
    BOTS_DROPS,
    BOTS_REPLACEMENTS,
    BOTS_CONNECTIONS_LOST,
    BOTS_MOVES,
    BOTS_RESUMES,
    BOTS_STEPS_CHECKED,
    BOTS_STATES_CHECKED,
    BOTS_REPLAYS_CHECKED,
    BOTS_PARTIES_CHECKED,
    BOTS_PROFILES_CHECKED,
    BOTS_DESERTIONS_CHECKED,
    BOTS_MISSED_BATTLES_CHECKED,
    BOTS_COUNTERS,
} bots_counter;

enum {
    BOTS_LABELS_MAX = 32,
    BOTS_LABEL_SIZE = 64,
    BOTS_EXAMPLES_MAX = 20,
};

// Counts by name. Past BOTS_LABELS_MAX names, only the total grows.
typedef struct bots_labels {
    struct {
        char name[BOTS_LABEL_SIZE];
        uint64_t count;
    } entries[BOTS_LABELS_MAX];
    size_t count;
    uint64_t total;
} bots_labels;

// The part of a run that rates are taken over.
typedef struct bots_window {
    uint64_t milliseconds;
    uint64_t turns;
    uint64_t bytes_received;
    uint64_t bytes_sent;
    uint64_t cpu_ms;
} bots_window;

typedef struct bots_tally {
    const char *script;
    size_t players;
    bool checks;

    uint64_t counts[BOTS_COUNTERS];
    bots_window window;
    bots_histogram latency_us;
    uint64_t longest_outage_ms;

    bots_labels outcomes;
    bots_labels races;
    bots_labels errors;
    char *examples[BOTS_EXAMPLES_MAX]; // The first errors, in full.
    size_t example_count;
} bots_tally;

// Returns the name's count, with this one.
uint64_t bots_labels_add(bots_labels *labels, const char *name);

// Returns whether the message was kept as an example.
bool bots_tally_error(bots_tally *tally, const char *kind, const char *message);

void bots_tally_write_text(const bots_tally *tally, buffer *out);
void bots_tally_write_json(const bots_tally *tally, buffer *out);
void bots_tally_free(bots_tally *tally);
