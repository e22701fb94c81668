#include "server/social/approaches/approaches.h"

#include <stdlib.h>
#include <utlist.h>

#include "base/text.h"
#include "server/core/rate.h"
#include "server/core/timers.h"
#include "server/players/players.h"

enum {
    US_PER_MS = 1000,
};

typedef struct recent_approach {
    struct recent_approach *next;
    approach_kind kind;
    rate used;
    int64_t shown_until_ms;
    session_id shown_on; // 0 for a viewer on another node.
    char target[];
} recent_approach;

typedef struct recent_sender {
    UT_hash_handle hh;
    recent_approach *approaches;
    char id[];
} recent_sender;

struct approaches {
    recent_sender *senders; // In order of their last change.
};

PART_STATE(approaches)

const char *const approach_kind_names[APPROACH_KINDS] = {
    [APPROACH_INVITE] = "invite", [APPROACH_CHALLENGE] = "challenge",
    [APPROACH_FRIEND] = "friend", [APPROACH_RECRUIT] = "recruit",
    [APPROACH_JOIN] = "join",
};

static rate_limit limit_of(approach_kind kind) {
    return (rate_limit){(int64_t)APPROACH_PAUSE_MS * US_PER_MS,
                        kind == APPROACH_RECRUIT ? 1 : APPROACH_BURST};
}

static recent_sender *find_sender(const struct core *core, const char *id) {
    recent_sender *found = NULL;
    HASH_FIND_STR(approaches_state(core)->senders, id, found);
    return found;
}

static recent_approach *find(const struct core *core, approach made) {
    const recent_sender *sender = find_sender(core, made.sender);
    recent_approach *found = sender != NULL ? sender->approaches : NULL;
    while (found != NULL && (found->kind != made.kind || !text_equal(found->target, made.target))) {
        found = found->next;
    }
    return found;
}

static void forget_sender(struct core *core, recent_sender *gone) {
    while (gone->approaches != NULL) {
        recent_approach *first = gone->approaches;
        gone->approaches = first->next;
        free(first);
    }
    HASH_DEL(approaches_state(core)->senders, gone);
    free(gone);
}

// Drops the sender's records that no longer decide anything. Returns whether any is left.
static bool tidy(const struct core *core, recent_sender *sender) {
    for (recent_approach **place = &sender->approaches; *place != NULL;) {
        recent_approach *record = *place;
        if (rate_is_rested(core, &record->used) && record->shown_until_ms <= timers_now(core)) {
            *place = record->next;
            free(record);
        } else {
            place = &record->next;
        }
    }
    return sender->approaches != NULL;
}

static recent_approach *obtain(struct core *core, approach made) {
    struct approaches *all = approaches_state(core);
    recent_sender *sender = find_sender(core, made.sender);
    if (sender != NULL) {
        HASH_DEL(all->senders, sender);
        tidy(core, sender);
    } else {
        size_t size = strlen(made.sender) + 1;
        sender = memory_new(1, sizeof *sender + size);
        memcpy(sender->id, made.sender, size);
    }
    while (all->senders != NULL && !tidy(core, all->senders)) {
        forget_sender(core, all->senders);
    }
    HASH_ADD_STR(all->senders, id, sender);

    recent_approach *record = find(core, made);
    if (record == NULL) {
        size_t size = strlen(made.target) + 1;
        record = memory_new(1, sizeof *record + size);
        record->kind = made.kind;
        memcpy(record->target, made.target, size);
        LL_PREPEND(sender->approaches, record);
    }
    return record;
}

// How long until the sender has room for one more target.
static int64_t wait_for_room_ms(const struct core *core, const recent_sender *sender) {
    int count = 0;
    int64_t soonest_ms = CORE_NEVER;
    for (const recent_approach *next = sender->approaches; next != NULL; next = next->next) {
        int64_t rest_ms =
            rate_wait_ms(core, &next->used, (rate_limit){limit_of(next->kind).interval_us, 1});
        if (rest_ms > 0) {
            count++;
            soonest_ms = rest_ms < soonest_ms ? rest_ms : soonest_ms;
        }
    }
    return count >= APPROACH_TARGETS_MAX ? soonest_ms : 0;
}

int64_t approaches_wait_ms(struct core *core, approach made) {
    const recent_approach *record = find(core, made);
    if (record != NULL && !rate_is_rested(core, &record->used)) {
        return rate_wait_ms(core, &record->used, limit_of(made.kind));
    }

    const recent_sender *sender = find_sender(core, made.sender);
    return sender != NULL ? wait_for_room_ms(core, sender) : 0;
}

void approaches_refuse(const struct request *request, approach made) {
    int64_t wait_ms = approaches_wait_ms(request->core, made);
    reply_retry_later(request, "approach", wait_ms > 0 ? wait_ms : 1,
                      "You must wait a little before you ask again.");
}

bool approaches_check(const struct request *request, approach made) {
    bool allowed = approaches_wait_ms(request->core, made) == 0;
    if (!allowed) {
        approaches_refuse(request, made);
    }
    return allowed;
}

void approaches_count(struct core *core, approach made) {
    if (core->settings.rate_limit != 0) {
        rate_charge(core, &obtain(core, made)->used, limit_of(made.kind), 1);
    }
}

void approaches_show(struct core *core, approach made, const struct player *viewer) {
    approaches_count(core, made);
    recent_approach *record = find(core, made);
    if (record != NULL) {
        record->shown_until_ms = timers_now(core) + core->settings.invite_timeout_ms;
        record->shown_on = viewer->session;
    }
}

bool approaches_is_showing(struct core *core, approach made, const struct player *viewer) {
    const recent_approach *record = find(core, made);
    return record != NULL && record->shown_until_ms > timers_now(core) &&
           record->shown_on == viewer->session;
}

void approaches_note_yes(struct core *core, approach made) {
    recent_approach *record = find(core, made);
    if (record != NULL) {
        record->used = (rate){0};
    }
}

void approaches_pause(struct core *core, approach made) {
    rate_exhaust(core, &obtain(core, made)->used, limit_of(made.kind));
}

void approaches_note_no(struct core *core, approach made) {
    if (core->settings.rate_limit == 0) {
        return;
    }

    approaches_pause(core, made);
    PARTS_TELL(approach_declined, core, made);
}

void approaches_end(struct core *core, approach made) {
    recent_approach *record = find(core, made);
    if (record != NULL) {
        record->shown_until_ms = 0;
    }

    buffer *out = outbox_begin(core, "approach_end");
    json_string(out, "kind", approach_kind_names[made.kind]);
    json_string(out, "player", made.sender);
    outbox_message message = outbox_end(core);
    if (text_equal(made.target, APPROACH_EVERYONE)) {
        PARTS_TELL(notice_ended, core, message);
    } else {
        players_send_to_id(core, made.target, message);
    }
}

static void close_approaches(struct core *core) {
    while (approaches_state(core)->senders != NULL) {
        forget_sender(core, approaches_state(core)->senders);
    }
}

const core_part approaches_part = {
    .state_size = sizeof(struct approaches),
    .close = close_approaches,
};
