// What bots do, read from a JSON file or chosen from the built-in ones by name.
#pragma once

#include "base/json_read.h"
#include "base/memory.h"

enum {
    BOTS_PARTY_SIZE_MAX = 16,
};

typedef enum bots_activity {
    BOTS_FIGHT,     // Stages, one after another.
    BOTS_QUEUE,     // Matchmaking.
    BOTS_CHALLENGE, // Another party of the same role.
    BOTS_WATCH,     // Other bots' battles.
    BOTS_COMPANY,   // Whoever invites, challenges or recruits them.
    BOTS_IDLE,      // Nothing, once the party is formed.
} bots_activity;

typedef enum bots_gathering {
    BOTS_BY_INVITATION,
    BOTS_BY_ZONE,
    BOTS_BY_FRIENDSHIP,
    BOTS_BY_RECRUITING,
} bots_gathering;

typedef enum bots_policy {
    BOTS_BASIC,
    BOTS_RANDOM,
    BOTS_SKILLED,
    BOTS_AUTO,
} bots_policy;

// A time drawn evenly from a range.
typedef struct bots_span {
    int64_t least_ms;
    int64_t most_ms;
} bots_span;

// At least one of each, to be taken in turn.
typedef struct bots_numbers {
    const int *values;
    size_t count;
} bots_numbers;

typedef struct bots_names {
    const char *const *values;
    size_t count;
} bots_names;

// How the bots of one party behave. docs/bots.md describes each member.
typedef struct bots_role {
    int share;
    int activity; // A bots_activity.
    int policy;   // A bots_policy.
    bots_numbers party_sizes;
    bots_numbers gatherings;
    int companions;
    bots_names stages;
    bots_names queues;
    const char *zone;
    bool honest;

    bots_span think;
    bots_span rest;
    bots_span away;

    double idle_chance;
    double drop_chance;
    double return_chance;
    double miss_chance;
    double leave_chance;
    double surrender_chance;
    double chat_chance;
    double compare_chance;
} bots_role;

typedef struct bots_script {
    const bots_role *roles;
    size_t role_count;
    bool checks;
    int64_t players;
    int64_t duration_ms;
    arena memory;
} bots_script;

// Whether the members of `overrides`, which come from flags, are valid members of a script.
MUST_USE bool bots_script_check_overrides(const cJSON *overrides, failure *why);

// Loads the built-in script of this name, or else the file. The members of `overrides` take the
// place of the script's, in every role. Release it with bots_script_free, also after a failure.
MUST_USE bool bots_script_load(const char *name, const cJSON *overrides, bots_script *script,
                               failure *why);
void bots_script_free(bots_script *script);

// Appends a line for each built-in script, with its description.
void bots_script_list(buffer *out);

// The text of a built-in script, or NULL.
const char *bots_script_source(const char *name);
