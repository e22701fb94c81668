#include "server/social/ladders/leaderboard.h"

#include <inttypes.h>
#include <stdlib.h>

#include "battle/rows.h"
#include "protocol/members.h"
#include "protocol/paging.h"
#include "server/core/packs.h"
#include "server/players/wallet.h"

enum {
    RATING_DIGITS_MAX = 9,
    PERCENT_DECIMALS = 4,
};

const char *const leaderboard_scopes[] = {
    [LADDER_TOP] = "top", [LADDER_AROUND] = "around", [LADDER_FRIENDS] = "friends", NULL};

bool leaderboard_check_queue(const struct core *core, const char *queue, failure *why) {
    const battle_queue *row = battle_queue_find(packs_current(core), queue);
    return (row != NULL && row->ranked) ||
           failure_set_field(why, "queue", "There is no such ranked queue.");
}

// A cursor is written RATING:PLAYER.
bool leaderboard_read_page(const cJSON *request, storage_ladder_query *query) {
    const char *after = json_string_or(request, "after", "");
    query->limit = members_page_limit(request);
    if (after[0] == '\0') {
        return true;
    }

    const char *digits = after + (after[0] == '-' ? 1 : 0);
    size_t length = strspn(digits, "0123456789");
    if (length == 0 || length > RATING_DIGITS_MAX || digits[length] != ':') {
        return false;
    }
    query->after_rating = strtoll(after, NULL, 10);
    query->after_player = digits + length + 1;
    return player_id_is_valid(query->after_player);
}

static void write_standing(const struct core *core, buffer *out, const char *key,
                           const storage_standing *standing) {
    const storage_card *card = &standing->card;
    json_object(out, key);
    json_string(out, "id", card->id);
    json_string(out, "name", card->name);
    json_integer(out, "level",
                 card->level > 0 ? card->level
                                 : battle_level_for_exp(packs_current(core), card->exp));
    json_string(out, "portrait", card->portrait);
    json_integer(out, "rank", standing->rank);
    json_integer(out, "rating", standing->rating);
    json_integer(out, "battles", standing->battles);
    json_object_end(out);
}

static void write_season(buffer *out, const season_row *season, const language_tag *language) {
    json_object(out, "season");
    json_string(out, "id", season->head.id);
    json_string(out, "name", pack_texts(&season->head, language).name);
    json_integer(out, "ends_at", season->ends_unix_ms);
    json_array(out, "rewards");
    for (size_t i = 0; i < season->rewards.count; i++) {
        const season_reward_row *reward = season->rewards.at[i];
        json_object(out, NULL);
        if (reward->rank > 0) {
            json_integer(out, "rank", reward->rank);
        } else {
            json_decimal(out, "top_percent", reward->top_percent, PERCENT_DECIMALS);
        }
        json_integer(out, "min_battles", reward->min_battles);
        json_object(out, "assets");
        wallet_write_members(out, reward->assets);
        json_object_end(out);
        json_object_end(out);
    }
    json_array_end(out);
    json_object_end(out);
}

void leaderboard_write_finish(buffer *out, const storage_finish *finish) {
    json_string(out, "season", finish->season);
    json_integer(out, "rank", finish->rank);
    json_integer(out, "rating", finish->rating);
    if (finish->rewards != NULL) {
        json_raw(out, "rewards", slice_of(finish->rewards));
    } else {
        json_object(out, "rewards");
        wallet_write_members(out, (battle_amounts){0});
        json_object_end(out);
    }
}

static void write_page(const struct core *core, buffer *out, const storage_ladder *ladder,
                       paging page) {
    json_array(out, "players");
    while (page.count < ladder->count) {
        size_t start = out->length;
        write_standing(core, out, NULL, &ladder->entries[page.count]);
        if (!paging_keep(&page, out, start)) {
            break;
        }
    }
    json_array_end(out);

    if (ladder->more || page.count < ladder->count) {
        const storage_standing *last = &ladder->entries[page.count - 1];
        char *next = memory_format("%" PRId64 ":%s", last->rating, last->card.id);
        json_string(out, "next", next);
        free(next);
    }
}

void leaderboard_write(const struct core *core, buffer *out, const char *queue,
                       const storage_ladder *ladder, const language_tag *language) {
    size_t start = out->length;
    json_string(out, "queue", queue);
    json_integer(out, "total", ladder->total);

    const season_row *season = ladder->season != NULL
                                   ? pack_find(packs_current(core), TABLE_SEASONS, ladder->season)
                                   : NULL;
    if (season != NULL) {
        write_season(out, season, language);
    }
    if (ladder->own != NULL) {
        write_standing(core, out, "own", ladder->own);
    }
    if (ladder->last_finish != NULL) {
        json_object(out, "last_season");
        leaderboard_write_finish(out, ladder->last_finish);
        json_object_end(out);
    }
    write_page(core, out, ladder, (paging){.bytes = out->length - start});
}

static void answer(struct request *request, const void *ladder) {
    language_tag language = members_language(request->body);
    leaderboard_write(request->core, reply_begin(request),
                      json_string_or(request->body, "queue", ""), ladder, &language);
    reply_send(request);
}

void leaderboard_handle_get(struct request *request) {
    int scope = members_choice(leaderboard_scopes, json_member(request->body, "scope"));
    storage_ladder_query query = {
        .queue = json_string_or(request->body, "queue", ""),
        .viewer = request->player->id,
        .scope = scope < 0 ? LADDER_TOP : (ladder_scope)scope,
    };

    failure why;
    if (!leaderboard_check_queue(request->core, query.queue, &why)) {
        reply_failure(request, CODE_NOT_FOUND, &why);
    } else if (!leaderboard_read_page(request->body, &query)) {
        reply_bad_cursor(request);
    } else {
        storage_ladder_load(core_batch(request->core), &query, request_await(request, answer));
    }
}
