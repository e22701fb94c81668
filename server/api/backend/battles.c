// Reading, listing and aborting battles. What is told of them comes from storage.
#include "server/battles/battles.h"
#include "base/text.h"
#include "protocol/members.h"
#include "server/api/backend/backend.h"
#include "storage/operations/battles/results.h"

#define STATUS_LIVE "live"
#define STATUS_ENDED "ended"

const char *const backend_battle_statuses[] = {STATUS_LIVE, STATUS_ENDED, NULL};

static void write_player(const struct core *core, buffer *out, const cJSON *entry,
                         const cJSON *online) {
    const char *id = json_string_or(entry, "id", "");
    bool bot = json_boolean_or(entry, "bot", false);

    json_object(out, NULL);
    json_string(out, "id", id);
    json_string(out, "name", json_string_or(entry, "name", ""));
    json_integer(out, "level", json_integer_or(entry, "level", 1));
    json_string(out, "portrait", json_string_or(entry, "portrait", ""));
    json_integer(out, "side", json_integer_or(entry, "side", 0));
    json_boolean(out, "bot", bot);
    json_boolean(out, "online",
                 !bot &&
                     (players_find_online(core, id) != NULL || json_member(online, id) != NULL));
    json_object_end(out);
}

static void write_terms(const struct core *core, buffer *out, const storage_summary *summary) {
    failure why;
    cJSON *terms = json_parse(summary->terms, JSON_DEPTH_MAX, &why);
    cJSON *online = summary->online.data != NULL ? json_parse(summary->online, 1, &why) : NULL;

    json_array(out, "players");
    JSON_EACH (entry, json_member(terms, "players")) {
        write_player(core, out, entry, online);
    }
    json_array_end(out);

    const char *metadata = json_string_or(terms, "metadata", NULL);
    if (metadata != NULL) {
        json_raw(out, "metadata", slice_of(metadata));
    }
    cJSON_Delete(online);
    cJSON_Delete(terms);
}

static void write_summary(const struct core *core, buffer *out, const storage_summary *summary) {
    json_string(out, "battle", summary->id);
    json_string(out, "status", summary->outcome != NULL ? STATUS_ENDED : STATUS_LIVE);
    json_string(out, "stage", summary->stage);
    json_string(out, "content", summary->content);
    json_integer(out, "started_at", summary->started_unix_ms);
    if (summary->terms.data != NULL) {
        write_terms(core, out, summary);
    }

    if (summary->outcome == NULL) {
        json_integer(out, "step", summary->step);
        json_integer(out, "round", summary->round);
    } else {
        json_string(out, "outcome", summary->outcome);
        json_integer(out, "ended_at", summary->ended_unix_ms);
    }
    if (summary->result.data != NULL) {
        json_raw(out, "result", summary->result);
    }
}

void backend_send_summary(struct call *call, const storage_summary *summary, int http_code) {
    if (summary == NULL) {
        failure why;
        failure_set_field(&why, "battle", "There is no such battle.");
        call_refuse(call, CODE_NOT_FOUND, &why);
        return;
    }

    write_summary(call->core, call_begin(call), summary);
    call_send(call, http_code);
}

static void on_summary_read(struct call *call, const void *summary) {
    backend_send_summary(call, summary, NET_HTTP_OK);
}

void backend_handle_battle(struct call *call) {
    storage_summary_load(core_batch(call->core), call_parameter(call, "battle"),
                         call_await(call, on_summary_read));
}

static void on_summaries_read(struct call *call, const void *result) {
    const storage_summaries *page = result;
    buffer *out = call_begin(call);

    json_array(out, "battles");
    for (size_t i = 0; i < page->count; i++) {
        json_object(out, NULL);
        write_summary(call->core, out, &page->entries[i]);
        json_object_end(out);
    }
    json_array_end(out);

    if (page->more) {
        json_string(out, "next", page->entries[page->count - 1].id);
    }
    call_send(call, NET_HTTP_OK);
}

void backend_handle_battles(struct call *call) {
    bool live = text_equal(json_string_or(call->query, "status", STATUS_LIVE), STATUS_LIVE);
    storage_summaries_load(core_batch(call->core), live, json_string_or(call->query, "after", ""),
                           members_page_limit(call->query), call_await(call, on_summaries_read));
}

static void on_aborted_read(struct call *call, const void *result) {
    const storage_summary *summary = result;
    failure why;

    if (summary != NULL && summary->outcome == NULL) {
        failure_set_field(&why, "battle", "This server is not running that battle.");
        call_refuse(call, CODE_UNAVAILABLE, &why);
    } else if (summary != NULL && !text_equal(summary->outcome, "aborted")) {
        failure_set_field(&why, "battle", "The battle has already ended, and its result stands.");
        call_fail(call, NET_HTTP_CONFLICT, "battle_ended", &why);
    } else {
        backend_send_summary(call, summary, NET_HTTP_OK);
    }
}

void backend_handle_abort(struct call *call) {
    const char *id = call_parameter(call, "battle");
    struct battle_host *host = battles_find(call->core, id);
    if (host != NULL) {
        call_log(call, (log_subject){.battle = id}, "abort");
        battles_abort(call->core, host, NULL);
    }
    storage_summary_load(core_batch(call->core), id, call_await(call, on_aborted_read));
}
