// What the members with a certain key are usually like, so that the encoder can make less of them.
// A habit changes only how many bytes a message takes, and no key needs one. Private to this
// folder.
#pragma once

#include <stdint.h>

typedef enum compact_text_habit {
    COMPACT_ANY_TEXT,
    COMPACT_NAMES,      // Words of the tables or the program, and never a user's.
    COMPACT_IDS,        // Each matters to a few connections, for a while.
    COMPACT_BATTLE_IDS, // The same, and a connection hears of one at a time.
} compact_text_habit;

typedef struct compact_habit {
    const char *key;
    compact_text_habit text;

    // Keys whose numbers tend to repeat one another within a message share a register. 0 for none.
    uint8_t echo;

    // The first `usual` multiples of `step`, from 0, are worth a definition each.
    int usual;
    int step;
} compact_habit;

const compact_habit *compact_habit_of(const char *key);

// For a member that is alone in its object and has no habit: often it restates a `value`.
extern const compact_habit compact_lone_habit;
