// Reading and setting ratings, and reading a ladder.
#include "server/api/backend/backend.h"

#include "base/text.h"
#include "server/core/packs.h"
#include "server/social/ladders/leaderboard.h"
#include "storage/operations/ladders/ratings.h"
#include "storage/operations/players/accounts.h"

static const member_rule rating_rules[] = {
    {"rating", MEMBER_INTEGER, .maximum = RATING_SET_MAX},
    {0},
};

static void write_rating(buffer *out, const char *queue, const storage_ratings *ratings) {
    storage_rating found = {.rating = RATING_INITIAL};
    for (size_t i = 0; i < ratings->count; i++) {
        found = text_equal(ratings->entries[i].queue, queue) ? ratings->entries[i] : found;
    }

    json_object(out, NULL);
    json_string(out, "queue", queue);
    json_integer(out, "rating", found.rating);
    json_integer(out, "battles", found.battles);
    if (found.rank > 0) {
        json_integer(out, "rank", found.rank);
    }
    json_object_end(out);
}

static void send_ratings(struct call *call, const void *ratings) {
    const battle_pack *pack = packs_current(call->core);
    buffer *out = call_begin(call);
    json_array(out, "ratings");
    for (size_t i = 0; i < battle_queue_count(pack); i++) {
        if (battle_queue_at(pack, i)->ranked) {
            write_rating(out, battle_queue_at(pack, i)->id, ratings);
        }
    }
    json_array_end(out);
    call_send(call, NET_HTTP_OK);
}

static bool check_account(struct call *call, const void *account) {
    if (account == NULL) {
        failure why;
        failure_set_field(&why, "player", "There is no player \"%s\".",
                          call_parameter(call, "player"));
        call_refuse(call, CODE_NOT_FOUND, &why);
    }
    return account != NULL;
}

static bool check_queue(struct call *call) {
    failure why;
    bool is_ranked = leaderboard_check_queue(call->core, call_parameter(call, "queue"), &why);
    if (!is_ranked) {
        call_refuse(call, CODE_NOT_FOUND, &why);
    }
    return is_ranked;
}

static void read_ratings(struct call *call, const void *account) {
    if (check_account(call, account)) {
        storage_ratings_with_ranks(core_batch(call->core), call_parameter(call, "player"),
                                   call_await(call, send_ratings));
    }
}

void backend_handle_ratings(struct call *call) {
    storage_account_load(core_batch(call->core), call_parameter(call, "player"),
                         call_await(call, read_ratings));
}

static void set_rating(struct call *call, const void *account) {
    if (!check_account(call, account) || !check_queue(call)) {
        return;
    }

    const char *player = call_parameter(call, "player");
    const char *queue = call_parameter(call, "queue");
    int rating = (int)json_integer_or(call->body, "rating", RATING_INITIAL);
    call_log(call, (log_subject){.player = player}, "set the rating in %s to %d", queue, rating);
    storage_rating_set(core_batch(call->core), player, queue, rating, core_unix_ms(call->core));
    read_ratings(call, account);
}

void backend_handle_set_rating(struct call *call) {
    failure why;
    if (!members_check_strictly(rating_rules, call->body, &why)) {
        call_refuse(call, CODE_BAD_REQUEST, &why);
        return;
    }
    storage_account_load(core_batch(call->core), call_parameter(call, "player"),
                         call_await(call, set_rating));
}

static void send_ladder(struct call *call, const void *ladder) {
    if (ladder == NULL) {
        failure why;
        failure_set_field(&why, "season", "No such season of this queue is running or has ended.");
        call_refuse(call, CODE_NOT_FOUND, &why);
        return;
    }

    language_tag language = members_language(call->query);
    leaderboard_write(call->core, call_begin(call), call_parameter(call, "queue"), ladder,
                      &language);
    call_send(call, NET_HTTP_OK);
}

void backend_handle_leaderboard(struct call *call) {
    storage_ladder_query query = {
        .queue = call_parameter(call, "queue"),
        .season = json_string_or(call->query, "season", NULL),
    };
    if (!check_queue(call)) {
        return;
    }
    if (!leaderboard_read_page(call->query, &query)) {
        failure why;
        failure_set_field(&why, "after", "\"after\" must be the \"next\" of an earlier page.");
        call_refuse(call, CODE_BAD_REQUEST, &why);
        return;
    }
    storage_ladder_load(core_batch(call->core), &query, call_await(call, send_ladder));
}
