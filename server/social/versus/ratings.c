#include "server/social/versus/ratings.h"

#include "base/text.h"
#include "server/battles/presence.h"

enum {
    CLOCK_SKEW_MS = 60 * 1000, // That a node's clock may be behind the one that began a wait.
};

typedef struct settlement {
    struct core *core;
    char battle[CORE_ID_SIZE];
} settlement;

// Whoever fled has lost, however their side fared.
static rating_result result_of(const char *outcome) {
    if (text_equal(outcome, "victory")) {
        return RATING_WIN;
    }
    return text_equal(outcome, "draw") ? RATING_DRAW : RATING_LOSS;
}

static void tell_players(void *context, const void *result) {
    const settlement *settled = context;
    const storage_ratings *ratings = result;
    struct core *core = settled->core;

    for (size_t i = 0; i < ratings->count; i++) {
        const storage_rating *entry = &ratings->entries[i];
        struct player *player = players_find(core, entry->player);
        if (player != NULL) {
            players_rate_receipt(player, settled->battle, entry->report);
        }

        buffer *out = outbox_begin(core, "rating_sync");
        json_string(out, "battle", settled->battle);
        json_string(out, "queue", entry->queue);
        json_integer(out, "rating", entry->rating);
        json_integer(out, "change", entry->change);
        if (entry->excuse != RATING_NO_EXCUSE) {
            json_string(out, "reason", storage_rating_excuse_names[entry->excuse]);
        }
        players_send_to_id(core, entry->player, outbox_end(core));
    }
}

// The queue that rates the battle, as it was when the battle began; or NULL. One that everybody
// has left has no winner to pay and nobody whom it hurt.
static const battle_queue *rating_queue(const struct battle_host *host) {
    return host->ranked && host->queue != NULL && !presence_is_deserted(host)
               ? battle_queue_find(host->pack, host->queue)
               : NULL;
}

static void on_battle_left(struct core *core, struct battle_host *host, size_t seat) {
    const battle_queue *queue = rating_queue(host);
    if (queue != NULL && queue->leave_wait > 0 && core->settings.rate_limit > 0) {
        storage_ratings_note_leaver(core_batch(core), host->seats[seat].player->id,
                                    core_unix_ms(core), battle_milliseconds(queue->leave_wait),
                                    battle_milliseconds(queue->leave_wait_max));
    }
}

// A wait that begins in the future was stored under a wrong clock, and does not hold.
int64_t ratings_wait_ms(const struct core *core, const storage_leaver *leaver) {
    int64_t passed_ms = core_unix_ms(core) - leaver->left_unix_ms;
    bool holds = leaver->player != NULL && core->settings.rate_limit > 0 &&
                 passed_ms > -CLOCK_SKEW_MS && passed_ms < leaver->wait_ms;
    return holds ? leaver->wait_ms - passed_ms : 0;
}

static void on_battle_recorded(struct core *core, const struct battle_host *host,
                               const battle_ending *ending) {
    const battle_queue *queue = ending->aborted ? NULL : rating_queue(host);
    if (queue == NULL) {
        return;
    }

    storage_rated_seat seats[BATTLE_SEATS_MAX];
    size_t count = 0;
    for (size_t seat = 0; seat < host->setup.seat_count; seat++) {
        if (host->seats[seat].player != NULL) {
            seats[count++] = (storage_rated_seat){
                .player = host->seats[seat].player->id,
                .side = host->setup.seats[seat].side,
                .result = result_of(ending->outcomes[seat]),
                .may_gain = ending->stakes[seat].may_gain_rating,
                .may_lose = ending->stakes[seat].may_lose_rating,
                .report = &ending->ratings[seat],
            };
        }
    }

    storage_batch *batch = core_batch(core);
    settlement *settled = storage_batch_scratch(batch, sizeof *settled);
    settled->core = core;
    memcpy(settled->battle, host->id, sizeof settled->battle);
    storage_rated_battle rated = {
        .id = host->id,
        .queue = queue->id,
        .unix_ms = core_unix_ms(core),
        .rated_per_day = queue->rated_per_day,
        .seats = seats,
        .seat_count = count,
    };
    storage_ratings_settle(batch, &rated, (storage_callback){tell_players, settled});
}

const core_part ratings_part = {
    .hooks = HOOKS(ON(battle_left, on_battle_left), ON(battle_recorded, on_battle_recorded)),
};
