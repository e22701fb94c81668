#include "protocol/compact/habits.h"

#include "base/text.h"

enum {
    ECHO_ACTION = 1,
    ECHO_HIT,
    ECHO_ACTOR,
    ECHO_TARGET,
    ECHO_VALUE,
    ECHO_TIME,
};

const compact_habit compact_lone_habit = {.echo = ECHO_VALUE};

static const compact_habit habits[] = {
    {"battle", .text = COMPACT_BATTLE_IDS},
    {"id", .text = COMPACT_IDS, .echo = ECHO_TARGET},
    {"leader", .text = COMPACT_IDS},
    {"owner", .text = COMPACT_IDS},
    {"player", .text = COMPACT_IDS},
    {"players", .text = COMPACT_IDS},

    {"action", .echo = ECHO_ACTION},
    {"hit", .echo = ECHO_HIT},
    {"unit", .text = COMPACT_NAMES, .echo = ECHO_ACTOR},
    {"source", .echo = ECHO_ACTOR},
    {"target", .echo = ECHO_TARGET},
    {"targets", .echo = ECHO_TARGET},
    {"value", .echo = ECHO_VALUE, .usual = 1, .step = 1},
    {"time", .echo = ECHO_TIME},

    {"absorbed", .usual = 1, .step = 1},
    {"duration", .usual = 2, .step = 1},
    {"side", .usual = 2, .step = 1},
    {"stacks", .usual = 2, .step = 1},
    {"time_left_ms", .usual = 600, .step = 1000},

    // A record marks its own names. These are for messages that come as JSON.
    {"by", .text = COMPACT_NAMES},
    {"code", .text = COMPACT_NAMES},
    {"item", .text = COMPACT_NAMES},
    {"kind", .text = COMPACT_NAMES},
    {"list", .text = COMPACT_NAMES},
    {"outcome", .text = COMPACT_NAMES},
    {"presence", .text = COMPACT_NAMES},
    {"resource", .text = COMPACT_NAMES},
    {"skill", .text = COMPACT_NAMES},
    {"status", .text = COMPACT_NAMES},
    {"type", .text = COMPACT_NAMES},
};

const compact_habit *compact_habit_of(const char *key) {
    static const compact_habit none = {0};
    for (size_t i = 0; i < COUNT_OF(habits); i++) {
        if (text_equal(habits[i].key, key)) {
            return &habits[i];
        }
    }
    return &none;
}
