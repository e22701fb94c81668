// Keeps count of what random battles have exercised, so that a test which never reached some kind
// of effect, event or selector fails instead of passing for nothing.
#pragma once

#include "battle/record.h"
#include "battle/rows.h"

typedef struct coverage {
    const battle_pack *pack; // Of the battle that is being played.
    uint64_t effects;        // These have a bit for each kind.
    uint64_t triggers[WHENS];
    uint64_t orders;
    uint64_t shapes;
    uint64_t told;
    size_t choices; // In the middle of resolution.
    size_t picks;
} coverage;

// A battle_tracer.
void coverage_note(void *user, const battle_note *note);
void coverage_add_events(coverage *seen, battle_record events);
void coverage_expect_all(const coverage *seen);
