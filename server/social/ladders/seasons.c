#include "server/social/ladders/seasons.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/log.h"
#include "base/text.h"
#include "battle/rows.h"
#include "party/rating.h"
#include "server/core/nodes.h"
#include "server/core/packs.h"
#include "server/core/timers.h"
#include "server/players/wallet.h"
#include "server/social/ladders/payouts.h"
#include "storage/operations/ladders/seasons.h"

enum {
    LOOK_EVERY_MS = 60 * 1000,
    BUSY_LOOK_EVERY_MS = 500,
    JUMP_MS = 60 * 1000,
    LEAP_PER_DOUBT = 12, // Five minutes for each hour.
    DOUBT_MS_MAX = 24 * 60 * 60 * 1000,

    // A slice does its work over several commits, which shares.c does not meter. So it takes its
    // own rest, for as long as it took.
    REST_MS_MAX = 300,
};

_Static_assert((int64_t)RATING_KEEP_ALL == FIXED_ONE, "a season's `keep` is stored as it is");

// A time for which the wall clock has kept pace with the monotonic one.
typedef struct stretch {
    int64_t began_ms;
    int64_t began_unix_ms;
    bool has_warned;
} stretch;

struct seasons {
    timer next_look; // Not set while a look is under way.
    int64_t look_began_ms;
    int64_t wait_ms; // From this look's end to the next.
    stretch steady;
};

PART_STATE(seasons)

static int64_t monotonic_ms(const struct core *core) {
    return core->platform.monotonic_ms(core->platform.context);
}

static void begin_stretch(struct core *core) {
    seasons_state(core)->steady = (stretch){monotonic_ms(core), core_unix_ms(core), false};
}

static int64_t steady_ms(const struct core *core) {
    return monotonic_ms(core) - seasons_state(core)->steady.began_ms;
}

static bool clock_has_jumped(const struct core *core) {
    int64_t expected_unix_ms = seasons_state(core)->steady.began_unix_ms + steady_ms(core);
    return llabs(core_unix_ms(core) - expected_unix_ms) > JUMP_MS;
}

static void look_within(struct core *core, int64_t wait_ms) {
    seasons_state(core)->wait_ms = MIN(seasons_state(core)->wait_ms, wait_ms);
}

static bool decides(const struct core *core) {
    return nodes_is_coordinator(core, "seasons");
}

// What is stored of one queue, as rows of the present tables.
typedef struct calendar {
    const storage_season *stored; // The running season, or NULL.
    const season_row *running;    // NULL if the queue no longer lists that.
    const season_row *upcoming;   // The first whose end is to come, after all that have ended.
} calendar;

static calendar read_calendar(const queue_row *queue, const storage_seasons *all, int64_t unix_ms) {
    calendar found = {0};
    size_t first = 0;
    for (size_t i = 0; i < all->count; i++) {
        const storage_season *stored = &all->entries[i];
        if (!text_equal(stored->queue, queue->head.id)) {
            continue;
        }

        size_t place = 0;
        while (place < queue->seasons.count &&
               !text_equal(queue->seasons.at[place]->head.id, stored->id)) {
            place++;
        }
        bool is_listed = place < queue->seasons.count;
        if (!stored->has_ended) {
            found.stored = stored;
            found.running = is_listed ? queue->seasons.at[place] : NULL;
        } else if (is_listed) {
            first = MAX(first, place + 1);
        }
    }

    for (size_t i = first; i < queue->seasons.count && found.upcoming == NULL; i++) {
        found.upcoming = queue->seasons.at[i]->ends_unix_ms > unix_ms ? queue->seasons.at[i] : NULL;
    }
    return found;
}

static void end_season(struct core *core, const queue_row *queue, const season_row *season) {
    storage_season_reward rewards[PACK_SEASON_REWARDS_MAX];
    buffer texts[PACK_SEASON_REWARDS_MAX] = {0};
    for (size_t i = 0; i < season->rewards.count; i++) {
        const season_reward_row *row = season->rewards.at[i];
        json_object(&texts[i], NULL);
        wallet_write_members(&texts[i], row->assets);
        json_object_end(&texts[i]);
        rewards[i] = (storage_season_reward){row->rank, row->top_percent, row->min_battles,
                                             buffer_slice(&texts[i])};
    }

    char reference[CORE_ID_SIZE];
    core_new_id(core, reference);
    storage_season_close(core_batch(core), &(storage_season_end){
                                               .queue = queue->head.id,
                                               .id = season->head.id,
                                               .reference = reference,
                                               .unix_ms = core_unix_ms(core),
                                               .keep = season->keep,
                                               .rewards = rewards,
                                               .reward_count = season->rewards.count,
                                           });
    for (size_t i = 0; i < season->rewards.count; i++) {
        buffer_free(&texts[i]);
    }
    log_info("season %s of the queue %s has ended", season->head.id, queue->head.id);
}

// How far the clock had to leap, at the start of this stretch, to call for a change of season. It
// is not positive if time has brought the change in the usual way, or if the tables have.
static int64_t measure_leap(const stretch *steady, const calendar *known, bool is_over) {
    if (known->running == NULL) {
        return 0;
    }

    int64_t chosen_ms = known->stored->chosen_unix_ms;
    if (is_over) {
        return steady->began_unix_ms - MAX(known->running->ends_unix_ms, chosen_ms);
    }
    bool goes_back = known->upcoming->ends_unix_ms <= chosen_ms;
    return goes_back ? chosen_ms - steady->began_unix_ms : 0;
}

// An end cannot be undone, and a wrong clock looks just like an outage. So the further a clock has
// leapt, the longer it must keep pace before it is believed.
static bool believes_clock(struct core *core, const queue_row *queue, int64_t leap_ms) {
    int64_t doubt_ms = MIN(leap_ms / LEAP_PER_DOUBT, DOUBT_MS_MAX) - steady_ms(core);
    if (doubt_ms <= 0) {
        return true;
    }

    stretch *steady = &seasons_state(core)->steady;
    if (doubt_ms > LOOK_EVERY_MS && !steady->has_warned) {
        steady->has_warned = true;
        log_warn("the clock has leapt over the end of a season of the queue %s; unless the date is "
                 "put right, the season changes in %" PRId64 " s",
                 queue->head.id, doubt_ms / 1000);
    }
    look_within(core, doubt_ms);
    return false;
}

static bool has_wrong_season(const calendar *known) {
    if (known->running == NULL) {
        return known->stored != NULL || known->upcoming != NULL;
    }
    return known->upcoming != NULL && known->upcoming != known->running;
}

static void follow_calendar(struct core *core, const queue_row *queue, const storage_seasons *all) {
    int64_t now_ms = core_unix_ms(core);
    calendar known = read_calendar(queue, all, now_ms);
    int64_t left_ms = known.running != NULL ? known.running->ends_unix_ms - now_ms : INT64_MAX;
    bool is_over = left_ms <= 0;
    if (!is_over && !has_wrong_season(&known)) {
        look_within(core, left_ms);
        return;
    }
    if (!believes_clock(core, queue, measure_leap(&seasons_state(core)->steady, &known, is_over))) {
        return;
    }
    if (!decides(core)) {
        look_within(core, BUSY_LOOK_EVERY_MS);
        return;
    }

    if (is_over) {
        end_season(core, queue, known.running);
    }
    storage_season_run(core_batch(core), queue->head.id,
                       known.upcoming != NULL ? known.upcoming->head.id : NULL, now_ms);
    look_within(core, 0);
}

static void end_look(struct core *core, bool made_progress) {
    struct seasons *self = seasons_state(core);
    int64_t rest_ms = MIN(timers_now(core) - self->look_began_ms, REST_MS_MAX);
    int64_t wait_ms = made_progress || self->wait_ms == 0 ? rest_ms : self->wait_ms;
    if (wait_ms == 0) {
        timers_set_background(core, &self->next_look);
    } else {
        timers_set(core, &self->next_look, timers_now(core) + wait_ms);
    }
}

static void on_kept_up(void *core, const void *progress) {
    if (progress != NULL) {
        look_within(core, 0);
    }
}

static void on_seasons_read(void *context, const void *result) {
    struct core *core = context;
    const storage_seasons *all = result;
    const battle_pack *pack = packs_current(core);
    if (clock_has_jumped(core)) {
        begin_stretch(core);
    }
    for (size_t i = 0; i < battle_queue_count(pack); i++) {
        follow_calendar(core, pack_row(pack, TABLE_QUEUES, i), all);
    }

    if (all->needs_upkeep && decides(core)) {
        storage_seasons_keep_up(core_batch(core), core_unix_ms(core),
                                (storage_callback){on_kept_up, core});
    }
    if (all->needs_upkeep || all->has_unpaid) {
        look_within(core, BUSY_LOOK_EVERY_MS);
        payouts_run_slice(core, decides(core), end_look);
    } else {
        payouts_rest(core);
        end_look(core, false);
    }
}

static void look(struct core *core, timer *fired) {
    (void)fired;
    seasons_state(core)->look_began_ms = timers_now(core);
    seasons_state(core)->wait_ms = LOOK_EVERY_MS;
    storage_seasons_load(core_batch(core), core_unix_ms(core),
                         (storage_callback){on_seasons_read, core});
}

static void start_seasons(struct core *core) {
    begin_stretch(core);
    seasons_state(core)->next_look.fire = look;
    timers_set_background(core, &seasons_state(core)->next_look);
}

static void on_tables_changed(struct core *core, const battle_pack *earlier) {
    (void)earlier;
    look_within(core, 0);
    if (timers_is_set(&seasons_state(core)->next_look)) {
        timers_set_background(core, &seasons_state(core)->next_look);
    }
}

const core_part seasons_part = {
    .state_size = sizeof(struct seasons),
    .hooks = HOOKS(ON(started, start_seasons), ON(tables_changed, on_tables_changed)),
};
