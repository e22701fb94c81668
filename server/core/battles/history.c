#include "server/core/battles/history.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"
#include "protocol/fields.h"
#include "server/core/players.h"
#include "storage/battles.h"

enum {
    REPLAY_PAGE_BYTES = 128 * 1024, // Far enough under the cap on unsent bytes for several pages.
    NOT_A_PLAYER = -1,
};

static void refuse_cursor(const struct request *request) {
    failure why;
    failure_set_field(&why, "after", "\"after\" must be the \"next\" of an earlier page.");
    reply_failure(request, CODE_BAD_REQUEST, &why);
}

static void on_history(struct request *request, const void *result) {
    const storage_history *history = result;
    if (history == NULL) {
        refuse_cursor(request);
        return;
    }

    buffer *out = reply_begin(request);
    json_array(out, "battles");
    for (size_t i = 0; i < history->count; i++) {
        const storage_history_entry *entry = &history->entries[i];
        json_object(out, NULL);
        json_string(out, "battle", entry->battle);
        json_string(out, "stage", entry->stage);
        json_string(out, "outcome", entry->outcome);
        json_integer(out, "rounds", entry->rounds);
        json_integer(out, "ended_at", entry->ended_unix_ms);
        json_raw(out, "rewards", slice_of(entry->rewards));
        json_raw(out, "spent", slice_of(entry->spent));
        json_object_end(out);
    }
    json_array_end(out);

    if (history->more) {
        json_string(out, "next", history->entries[history->count - 1].battle);
    }
    reply_send(request);
}

void history_handle_list(struct request *request) {
    storage_history_load(core_batch(request->core), request->player->id,
                         json_string_or(request->body, "after", NULL),
                         fields_page_limit(request->body), request_await(request, on_history));
}

// Finds the player's side, or NOT_A_PLAYER. Others may watch what they could have watched live.
static bool may_watch(const storage_battle *record, const char *player, int64_t *side) {
    failure why;
    cJSON *terms = json_parse(record->terms, JSON_DEPTH_MAX, &why);
    *side = NOT_A_PLAYER;

    const cJSON *entry = NULL;
    cJSON_ArrayForEach (entry, json_member(terms, "players")) {
        if (text_equal(json_string_or(entry, "id", ""), player)) {
            *side = json_integer_or(entry, "side", 0);
        }
    }

    bool allowed = *side != NOT_A_PLAYER || json_boolean_or(terms, "watchable", false);
    cJSON_Delete(terms);
    return allowed;
}

static void write_replay_page(buffer *out, const storage_battle *record, int64_t side) {
    size_t next = 0;
    if (record->step_count > 0 && record->steps[0].step == 0) {
        slice state = record->steps[next++].events;
        json_raw(out, "state", (slice){state.data, state.length - strlen("}")});
        if (side != NOT_A_PLAYER) {
            json_integer(out, "side", side);
        }
        json_object_end(out);
    }

    json_array(out, "steps");
    for (; next < record->step_count; next++) {
        json_object(out, NULL);
        json_integer(out, "step", record->steps[next].step);
        json_integer(out, "round", record->steps[next].round);
        json_raw(out, "events", record->steps[next].events);
        json_object_end(out);
    }
    json_array_end(out);
    json_string(out, "outcome", record->outcome);

    if (record->step_count > 0 && record->steps[next - 1].step < record->last_step) {
        json_begin_value(out, "next");
        buffer_format(out, "\"%" PRId64 "\"", record->steps[next - 1].step);
    }
}

static void on_replay(struct request *request, const void *result) {
    const storage_battle *record = result;
    int64_t side = NOT_A_PLAYER;

    if (record == NULL) {
        reply_error(request, CODE_NOT_FOUND, "There is no such battle.");
    } else if (record->last_step < 0) {
        reply_error(request, CODE_NOT_FOUND, "That battle's replay is no longer kept.");
    } else if (!may_watch(record, request->player->id, &side)) {
        reply_error(request, CODE_FORBIDDEN, "Only its players may watch that battle.");
    } else if (record->outcome == NULL) {
        reply_error(request, CODE_IN_BATTLE, "That battle is not over yet.");
    } else {
        write_replay_page(reply_begin(request), record, side);
        reply_send(request);
    }
}

void history_handle_replay(struct request *request) {
    // The first page has the state, which is step 0, beside its steps.
    int64_t limit = fields_page_limit(request->body);
    storage_step_range range = {.count = limit + 1, .bytes_max = REPLAY_PAGE_BYTES};

    const char *after = json_string_or(request->body, "after", NULL);
    if (after != NULL) {
        char *end = NULL;
        int64_t step = strtoll(after, &end, 10);
        if (end == after || *end != '\0' || step < 0 || step > JSON_INTEGER_MAX) {
            refuse_cursor(request);
            return;
        }
        range.first = step + 1;
        range.count = limit;
    }

    storage_battle_load(core_batch(request->core), json_string_or(request->body, "battle", ""),
                        range, request_await(request, on_replay));
}
