#include "server/battles/history.h"

#include <inttypes.h>
#include <stdlib.h>

#include "battle/battle.h"
#include "protocol/members.h"
#include "protocol/paging.h"
#include "server/battles/replay.h"
#include "server/players/players.h"
#include "storage/operations/social/social.h"

enum {
    REPLAY_READ_BYTES = 16 * 1024, // As stored. As JSON they more than fill a page.
    NOT_A_PLAYER = -1,
};

void history_write_entry(buffer *out, const storage_history_entry *entry) {
    json_object(out, NULL);
    json_string(out, "battle", entry->battle);
    json_string(out, "stage", entry->stage);
    json_string(out, "outcome", entry->outcome);
    json_integer(out, "rounds", entry->rounds);
    json_integer(out, "ended_at", entry->ended_unix_ms);
    json_raw(out, "rewards", slice_of(entry->rewards));
    json_raw(out, "spent", slice_of(entry->spent));
    if (entry->rating != NULL) {
        json_raw(out, "rating", slice_of(entry->rating));
    }
    json_object_end(out);
}

static void on_history(struct request *request, const void *result) {
    const storage_history *history = result;
    if (history == NULL) {
        reply_bad_cursor(request);
        return;
    }

    buffer *out = reply_begin(request);
    json_array(out, "battles");
    paging page = {0};
    while (page.count < history->count) {
        const storage_history_entry *entry = &history->entries[page.count];
        size_t start = out->length;
        history_write_entry(out, entry);
        if (!paging_keep(&page, out, start)) {
            break;
        }
    }
    json_array_end(out);

    if (history->more || page.count < history->count) {
        json_string(out, "next", history->entries[page.count - 1].battle);
    }
    reply_send(request);
}

void history_handle_list(struct request *request) {
    storage_history_load(core_batch(request->core), request->player->id,
                         json_string_or(request->body, "after", NULL),
                         members_page_limit(request->body), request_await(request, on_history));
}

// The sender's side, or NOT_A_PLAYER.
static int64_t side_of(const struct request *request, const cJSON *terms) {
    const cJSON *entry = json_find(json_member(terms, "players"), "id", request->player->id);
    return entry != NULL ? json_integer_or(entry, "side", 0) : NOT_A_PLAYER;
}

// Returns the last step that was written, or `first` - 1.
static int64_t write_steps(buffer *out, replay_reader *reader, const storage_battle *record,
                           int64_t first, int view, paging page) {
    int64_t last = first - 1;
    json_array(out, "steps");
    for (size_t i = 0; i < record->step_count; i++) {
        const storage_step *step = &record->steps[i];
        if (step->step < first) {
            continue;
        }

        size_t start = out->length;
        json_object(out, NULL);
        json_integer(out, "step", step->step);
        json_integer(out, "round", step->round);
        bool whole = replay_read(reader, step, view, out, "events");
        json_object_end(out);
        if (!whole || !paging_keep(&page, out, start)) {
            out->length = start;
            break;
        }
        last = step->step;
    }
    json_array_end(out);
    return last;
}

void history_write_steps(buffer *out, const storage_battle *record, int64_t first) {
    replay_reader reader = {0};
    write_steps(out, &reader, record, first, BATTLE_VIEW_FULL, (paging){0});
    replay_reader_free(&reader);
}

// The step that the page begins with, or -1 if the cursor is not one.
static int64_t first_step_of(const struct request *request) {
    const char *after = json_string_or(request->body, "after", NULL);
    if (after == NULL) {
        return 0;
    }

    char *end = NULL;
    int64_t step = strtoll(after, &end, 10);
    return end == after || *end != '\0' || step < 0 || step > JSON_INTEGER_MAX ? -1 : step + 1;
}

static void write_replay_page(buffer *out, const storage_battle *record, int64_t first,
                              int64_t side, int view) {
    replay_reader reader = {0};
    paging page = {0};
    size_t start = out->length;
    if (first == 0 && record->step_count > 0 && record->steps[0].step == 0 &&
        replay_read(&reader, &record->steps[0], view, out, "state")) {
        if (side != NOT_A_PLAYER) {
            out->length -= strlen("}");
            json_integer(out, "side", side);
            json_object_end(out);
        }
        paging_keep(&page, out, start);
    }

    int64_t last = write_steps(out, &reader, record, first > 0 ? first : 1, view, page);
    replay_reader_free(&reader);
    json_string(out, "outcome", record->outcome);
    json_integer(out, "last_step", record->last_step);

    // A damaged step ends the replay, with the page that could not begin.
    if ((page.count > 0 || (last > 0 && last >= first)) && last < record->last_step) {
        json_begin_value(out, "next");
        buffer_format(out, "\"%" PRId64 "\"", last);
    }
}

static void load_replay(struct request *request, request_continuation *next);

// Returns false, having refused the request, if there is no replay.
static bool check_kept(const struct request *request, const storage_battle *record) {
    if (record == NULL) {
        reply_error(request, CODE_NOT_FOUND, "There is no such battle.");
    } else if (record->last_step < 0) {
        reply_error(request, CODE_NOT_FOUND, "That battle's replay is no longer kept.");
    }
    return record != NULL && record->last_step >= 0;
}

static void send_replay(struct request *request, const storage_battle *record, int64_t side,
                        int view) {
    if (record->outcome == NULL) {
        reply_error(request, CODE_IN_BATTLE, "That battle is not over yet.");
        return;
    }
    write_replay_page(reply_begin(request), record, first_step_of(request), side, view);
    reply_send(request);
}

static void refuse_outsider(const struct request *request) {
    reply_error(request, CODE_FORBIDDEN, "Only its players may watch that battle.");
}

static void on_replay_for_outsider(struct request *request, const void *record) {
    if (check_kept(request, record)) {
        send_replay(request, record, NOT_A_PLAYER, BATTLE_VIEW_SPECTATOR);
    }
}

static void on_players_asked(struct request *request, const void *result) {
    const bool *allowed = result;
    if (*allowed) {
        load_replay(request, on_replay_for_outsider);
    } else {
        refuse_outsider(request);
    }
}

// Others may watch what they could watch live.
static void ask_players(struct request *request, const cJSON *terms) {
    const char *players[BATTLE_SEATS_MAX];
    size_t count = 0;
    for (const cJSON *entry = cJSON_GetArrayItem(json_member(terms, "players"), 0);
         entry != NULL && count < BATTLE_SEATS_MAX; entry = entry->next) {
        players[count++] = json_string_or(entry, "id", "");
    }
    storage_watch_check(core_batch(request->core), request->player->id, players, count,
                        request_await(request, on_players_asked));
}

static void on_replay(struct request *request, const void *result) {
    const storage_battle *record = result;
    if (!check_kept(request, record)) {
        return;
    }

    failure why;
    cJSON *terms = json_parse(record->terms, JSON_DEPTH_MAX, &why);
    int64_t side = side_of(request, terms);
    // A battle that began under release 1.0.0 has only the full view.
    bool has_views = json_boolean_or(terms, "views", false);
    if (side != NOT_A_PLAYER) {
        send_replay(request, record, side, has_views ? (int)side : BATTLE_VIEW_FULL);
    } else if (has_views && json_boolean_or(terms, "watchable", false)) {
        ask_players(request, terms);
    } else {
        refuse_outsider(request);
    }
    cJSON_Delete(terms);
}

static void load_replay(struct request *request, request_continuation *next) {
    int64_t first = first_step_of(request);
    if (first < 0) {
        reply_bad_cursor(request);
        return;
    }

    // The first page has the state, which is step 0, beside its steps.
    int64_t count = members_page_limit(request->body) + (first == 0 ? 1 : 0);
    storage_step_range range = {first, count, REPLAY_READ_BYTES};
    storage_battle_load(core_batch(request->core), json_string_or(request->body, "battle", ""),
                        range, request_await(request, next));
}

void history_handle_replay(struct request *request) {
    load_replay(request, on_replay);
}
