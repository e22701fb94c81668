// What a group does next. It is worked out afresh from what its members have been told, so that
// no drop or restart leaves it halfway through a plan.

#include "base/text.h"
#include "cli/bots/bot.h"
#include "cli/bots/record.h"

enum {
    LOOK_AGAIN_MS = 100,
    ATTEMPTS_MAX = 30,
    LOOKS_MAX = 8,
};

static void on_timer(uv_timer_t *timer);

static void wake_in(bots_group *group, uint64_t delay_ms) {
    uv_timer_start(&group->timer, on_timer, delay_ms, 0);
}

// Waiting for everyone means that no member misses more than one battle's end, which is all that
// the server repeats; so each can account for every reward.
static bool is_assembled(const bots_group *group) {
    for (size_t i = 0; i < group->size; i++) {
        const bots_bot *member = &group->members[i];
        if (!member->ready || member->open_requests > 0 || member->seat.record != NULL) {
            return false;
        }
    }
    return true;
}

static const char *next_name(const bots_group *group, const bots_names *names) {
    return names->values[(group->ordinal + group->battles) % names->count];
}

static bool watch(bots_bot *bot) {
    for (size_t look = 0; look < LOOKS_MAX; look++) {
        const bots_bot *other = &bot->swarm->bots[bots_pick(bot->swarm, bot->swarm->bot_count)];
        if (other->seat.confirmed && !other->seat.watching) {
            bots_ask(bot, "battle_watch", "battle", bots_record_id(other->seat.record), NULL);
            return true;
        }
    }
    return false;
}

// The first of the two sends the challenge.
static bool challenge(bots_group *group, bots_bot *leader) {
    bots_group *rival = group->rival;
    if (rival < group || !is_assembled(rival)) {
        return false;
    }

    const bots_bot *opponent = bots_party_gather(rival);
    if (opponent != NULL) {
        bots_ask(leader, "challenge_send", "player", opponent->id, NULL);
    }
    return opponent != NULL;
}

static void on_queued(void *owner, const cJSON *reply, const char *note) {
    (void)reply;
    (void)note;
    const bots_bot *bot = owner;
    bot->group->attempts = 0;
}

static void start_stage(const bots_group *group, bots_bot *leader) {
    bots_bot *last = &group->members[group->size - 1];
    if (last != leader && bots_roll(group->swarm, group->role->miss_chance)) {
        bots_count(last, BOTS_DROPS);
        bots_bot_reconnect(last, bots_draw_ms(group->swarm, group->role->away));
        last->missing_battle = true;
    }

    const char *found = group->swarm->stage;
    bots_ask(leader, "battle_start_send", "stage",
             found != NULL ? found : next_name(group, &group->role->stages), NULL);
}

// Returns whether it asked the server for anything.
static bool begin_activity(bots_group *group, bots_bot *leader) {
    switch (group->activity) {
    case BOTS_FIGHT:
        start_stage(group, leader);
        return true;
    case BOTS_QUEUE:
        bots_ask(leader, "match_join", "queue", next_name(group, &group->role->queues), on_queued);
        return true;
    case BOTS_CHALLENGE:
        return challenge(group, leader);
    case BOTS_WATCH:
        group->attempts = 0;
        return watch(leader);
    default:
        return false;
    }
}

static void advance(bots_group *group) {
    uint64_t now_ms = bots_now_ms(group->swarm);
    if (now_ms < group->free_at_ms) {
        wake_in(group, group->free_at_ms - now_ms);
        return;
    }

    if (group->swarm->seeks_stage) {
        bots_stage_seek(group->members);
        wake_in(group, BOTS_RETRY_MS);
        return;
    }

    bots_bot *leader = bots_party_gather(group);
    if (leader == NULL) {
        wake_in(group, BOTS_RETRY_MS);
    } else if (begin_activity(group, leader)) {
        group->attempts++;
        group->free_at_ms = now_ms + BOTS_RETRY_MS;
        wake_in(group, BOTS_RETRY_MS);
    } else if (group->activity != BOTS_IDLE) {
        wake_in(group, LOOK_AGAIN_MS);
    }

    if (group->attempts > ATTEMPTS_MAX * group->size) {
        bots_error(group->members, "stuck", "its group cannot form its party or begin (%s)",
                   group->refusal[0] != '\0' ? group->refusal : "nothing was refused");
        group->attempts = 0;
    }
}

static void on_timer(uv_timer_t *timer) {
    bots_group *group = timer->data;

    if (group->swarm->phase == BOTS_SETTLING) {
        for (size_t i = 0; i < group->size; i++) {
            bots_bot_settle(&group->members[i]);
        }
    } else if (group->swarm->phase < BOTS_SETTLING && group->activity != BOTS_COMPANY &&
               !group->queued && is_assembled(group)) {
        advance(group);
    }
}

void bots_group_nudge(bots_group *group) {
    wake_in(group, 0);
}

void bots_group_upset(bots_group *group) {
    group->queued = false;
    group->attempts = 0;
}

void bots_group_take_match(bots_bot *bot, const cJSON *message) {
    // Every member is told, each at its own time, so one speaks for all.
    if (bot == bot->group->members) {
        bot->group->queued = !text_equal(json_string_or(message, "state", ""), "left");
        bots_group_nudge(bot->group);
    }
}
