// An approach is something that one player puts on another's screen unasked. This part keeps any
// kind from being repeated into a flood, and takes it off the screen when it dies. The approaches
// themselves belong to parties, challenges and friends.
//
// Each kind from one sender to one target has its own rate. A yes restores it, and a no uses it up.
// The record outlives the approach and the connection, so withdrawing, blocking or logging in again
// gains nothing. With limits off, nothing is recorded.
#pragma once

#include "server/core/requests.h"

enum {
    APPROACH_BURST = 2, // A recruit notice, which goes to everyone, has a burst of 1.
    APPROACH_PAUSE_MS = 60000,
    APPROACH_TARGETS_MAX = 64, // Recent approaches by one sender, to all targets together.
};

#define APPROACH_EVERYONE ""

typedef enum approach_kind {
    APPROACH_INVITE,
    APPROACH_CHALLENGE,
    APPROACH_FRIEND,
    APPROACH_RECRUIT,
    APPROACH_JOIN, // Walking in through a recruit notice. There is nothing to answer or to end.
    APPROACH_KINDS,
} approach_kind;

typedef struct approach {
    approach_kind kind;
    const char *sender; // Ids.
    const char *target;
} approach;

extern const core_part approaches_part;

// A recruit notice has ended. The message is for all who may have heard it, and must not overtake
// it.
DECLARE_HOOK(void, notice_ended, struct core *core, outbox_message message);
extern const char *const approach_kind_names[APPROACH_KINDS];

// How long the sender must wait before making it: 0 if they need not.
int64_t approaches_wait_ms(struct core *core, approach made);

// Returns false, having refused the request, if the sender must wait. The second always refuses.
MUST_USE bool approaches_check(const struct request *request, approach made);
void approaches_refuse(const struct request *request, approach made);

// Counts one that is being pushed. The second is for one that `viewer` is told will expire after
// the invitation timeout.
void approaches_count(struct core *core, approach made);
void approaches_show(struct core *core, approach made, const struct player *viewer);

// Whether the viewer still shows it, on the same connection, so that a renewal must push nothing.
bool approaches_is_showing(struct core *core, approach made, const struct player *viewer);

void approaches_note_yes(struct core *core, approach made);
void approaches_note_no(struct core *core, approach made);

// A no was said on this node. The function is for one that was said on another.
DECLARE_HOOK(void, approach_declined, struct core *core, approach made);
void approaches_pause(struct core *core, approach made);

// Pushes `approach_end` to the target.
void approaches_end(struct core *core, approach made);
