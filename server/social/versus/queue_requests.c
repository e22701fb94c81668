// The handlers of queue_list, match_join and match_leave.
#include <inttypes.h>

#include "base/text.h"
#include "server/core/packs.h"
#include "server/players/catalog.h"
#include "server/players/wallet.h"
#include "server/social/versus/queues.h"
#include "server/social/versus/ratings.h"

enum {
    MS_PER_SECOND = 1000,
};

static int rating_in(const storage_ratings *ratings, const battle_queue *row) {
    for (size_t i = 0; i < ratings->count; i++) {
        if (text_equal(ratings->entries[i].queue, row->id)) {
            return ratings->entries[i].rating;
        }
    }
    return RATING_INITIAL;
}

static void list(struct request *request, const void *result) {
    const storage_ratings *ratings = result;
    int64_t wait_ms = ratings_wait_ms(request->core, &ratings->leaver);
    const battle_pack *pack = packs_current(request->core);
    buffer *out = reply_begin(request);
    catalog_write_content(request->core, out);
    json_array(out, "queues");
    for (size_t i = 0; i < battle_queue_count(pack); i++) {
        const battle_queue *row = battle_queue_at(pack, i);
        json_object(out, NULL);
        json_string(out, "id", row->id);
        catalog_write_name(request, out, TABLE_QUEUES, row->id);
        json_string(out, "stage", row->stage->id);
        json_string(out, "mode", row->stage->mode);
        json_integer(out, "seats", row->seats);
        json_object(out, "cost");
        wallet_write_members(out, row->stage->cost);
        json_object_end(out);
        json_boolean(out, "ranked", row->ranked);
        json_integer(out, "waiting", (int64_t)queues_waiting(request->core, row->id));
        if (row->ranked) {
            json_integer(out, "rating", rating_in(ratings, row));
        }
        if (row->ranked && wait_ms > 0) {
            json_integer(out, "wait_ms", wait_ms);
        }
        json_object_end(out);
    }
    json_array_end(out);
    reply_send(request);
}

void queues_handle_list(struct request *request) {
    storage_ratings_of_player(core_batch(request->core), request->player->id,
                              request_await(request, list));
}

// Returns the queue and lists the sender's party, if it may join; else refuses the request.
static const battle_queue *check_join(const struct request *request, teams *members) {
    struct core *core = request->core;
    const battle_queue *row =
        battle_queue_find(packs_current(core), json_string_or(request->body, "queue", ""));
    if (row == NULL) {
        reply_error(request, CODE_NOT_FOUND, "There is no such queue. queue_list names them.");
        return NULL;
    }

    refusal refused = {0};
    if (!teams_add_party(core, members, request->player, 0, row->seats, &refused) ||
        !teams_check_ready(core, members, row->stage, &refused)) {
        reply_refusal(request, &refused);
        return NULL;
    }
    return row;
}

static size_t list_people(const teams *members, const char *ids[BATTLE_SEATS_MAX]) {
    size_t count = 0;
    for (size_t i = 0; i < members->count; i++) {
        if (members->entrants[i].player != NULL) {
            ids[count++] = members->entrants[i].player->id;
        }
    }
    return count;
}

// Fails unless the ratings are those of exactly these people.
static bool mean_rating(const storage_ratings *ratings, const char *const *ids, size_t count,
                        int *mean) {
    if (ratings == NULL || ratings->count != count || count == 0) {
        return false;
    }

    int sum = 0;
    for (size_t i = 0; i < count; i++) {
        if (!text_equal(ratings->entries[i].player, ids[i])) {
            return false;
        }
        sum += ratings->entries[i].rating;
    }
    *mean = sum / (int)count;
    return true;
}

// Returns true if no member has to wait, and otherwise refuses the request.
static bool check_wait(const struct request *request, const storage_ratings *ratings) {
    int64_t wait_ms = ratings_wait_ms(request->core, &ratings->leaver);
    if (wait_ms == 0) {
        return true;
    }

    const struct player *leaver = players_find(request->core, ratings->leaver.player);
    refusal refused;
    refusal_set(&refused, CODE_RATE_LIMITED,
                "%s left a ranked battle, and can join another in %" PRId64 " s.", leaver->name,
                (wait_ms + MS_PER_SECOND - 1) / MS_PER_SECOND);
    refusal_explain(&refused, "left_ranked", leaver->id);
    refused.retry_after_ms = wait_ms;
    reply_refusal(request, &refused);
    return false;
}

// Starts without ratings, and reads them again if the party changes while they are on their way.
static void join(struct request *request, const void *ratings) {
    teams members = {0};
    const battle_queue *row = catalog_check_content(request) ? check_join(request, &members) : NULL;
    if (row == NULL) {
        return;
    }

    const char *ids[BATTLE_SEATS_MAX];
    size_t count = list_people(&members, ids);
    int rating = RATING_INITIAL;
    if (row->ranked && !mean_rating(ratings, ids, count, &rating)) {
        storage_ratings_in_queue(core_batch(request->core), row->id, ids, count,
                                 request_await(request, join));
        return;
    }

    if (row->ranked && !check_wait(request, ratings)) {
        return;
    }

    reply_ok(request);
    queues_join(request->core, row, request->player, &members, rating);
}

void queues_handle_join(struct request *request) {
    join(request, NULL);
}

void queues_handle_leave(struct request *request) {
    if (queues_of(request->core, request->player) == NULL) {
        reply_error(request, CODE_NOT_FOUND, "You are in no queue.");
        return;
    }

    reply_ok(request);
    queues_withdraw(request->core, request->player, "cancelled");
}
