#include "server/core/social/ratings.h"

#include "base/text.h"
#include "server/core/battles/battles.h"
#include "server/core/cluster/homes.h"
#include "storage/ratings.h"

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
        buffer *out = outbox_begin(core, "rating_sync");
        json_string(out, "battle", settled->battle);
        json_string(out, "queue", entry->queue);
        json_integer(out, "rating", entry->rating);
        json_integer(out, "change", entry->change);
        homes_push(core, entry->player, outbox_end(core));
    }
}

static void on_battle_ended(struct core *core, struct battle_host *host,
                            struct battle_ending *ending) {
    if (!host->ranked || host->queue == NULL || ending->aborted) {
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
            };
        }
    }

    storage_batch *batch = core_batch(core);
    settlement *settled = storage_batch_scratch(batch, sizeof *settled);
    settled->core = core;
    memcpy(settled->battle, host->id, sizeof settled->battle);
    storage_ratings_settle(batch, host->queue, seats, count,
                           (storage_callback){tell_players, settled});
}

const core_part ratings_part = {
    .battle_ended = on_battle_ended,
};
