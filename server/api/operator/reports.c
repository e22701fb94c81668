#include "server/api/operator/reports.h"

#include "base/text.h"
#include "storage/operations/social/reports.h"

enum {
    PAGE_BYTES_MAX = 256 * 1024,
};

const char *const report_statuses[] = {"open", "closed", NULL};

// Each node has added its own in order, so this merges them.
static void write_lines(struct call *call, buffer *out, slice stored) {
    buffer list = {0};
    buffer_format(&list, "[%.*s]", stored.length > 0 ? (int)stored.length - 1 : 0,
                  stored.length > 0 ? stored.data : "");
    failure why;
    const cJSON *lines = json_parse_in(&call->pool, buffer_slice(&list), JSON_DEPTH_MAX, &why);
    buffer_free(&list);

    const cJSON **ordered =
        arena_new(&call->pool, (size_t)cJSON_GetArraySize(lines) + 1, sizeof(cJSON *));
    size_t count = 0;
    JSON_EACH (line, lines) {
        int64_t said_at = json_integer_or(line, "said_at", 0);
        size_t place = count++;
        for (; place > 0 && json_integer_or(ordered[place - 1], "said_at", 0) > said_at; place--) {
            ordered[place] = ordered[place - 1];
        }
        ordered[place] = line;
    }

    json_array(out, "lines");
    for (size_t i = 0; i < count; i++) {
        json_tree(out, NULL, ordered[i]);
    }
    json_array_end(out);
}

static void write_report(struct call *call, buffer *out, const char *key,
                         const storage_report *report) {
    json_object(out, key);
    json_string(out, "id", report->id);
    json_string(out, "status", report_statuses[report->note != NULL]);
    json_string(out, "player", report->player);
    json_string(out, "name", report->name);
    json_string(out, "reporter", report->reporter);
    json_string(out, "reporter_name", report->reporter_name);
    json_string(out, "reason", report->reason);
    json_integer(out, "made_at", report->made_unix_ms);
    write_lines(call, out, report->lines);
    if (report->note != NULL) {
        json_integer(out, "closed_at", report->closed_unix_ms);
        json_string(out, "note", report->note);
    }
    json_object_end(out);
}

static void on_reports_read(struct call *call, const void *result) {
    const storage_reports *page = result;
    buffer *out = call_begin(call);
    json_array(out, "reports");
    for (size_t i = 0; i < page->count; i++) {
        write_report(call, out, NULL, &page->entries[i]);
    }
    json_array_end(out);

    json_optional(out, "next", page->more ? page->entries[page->count - 1].id : NULL);
    call_send(call, NET_HTTP_OK);
}

void reports_handle_list(struct call *call) {
    storage_report_search search = {
        .closed = text_equal(json_string_or(call->query, "status", ""), "closed"),
        .player = json_string_or(call->query, "player", NULL),
        .after = json_string_or(call->query, "after", ""),
        .limit = members_page_limit(call->query),
        .bytes_max = PAGE_BYTES_MAX,
    };
    storage_reports_load(core_batch(call->core), &search, call_await(call, on_reports_read));
}

static void on_closed(struct call *call, const void *result) {
    const storage_report *report = result;
    if (report == NULL) {
        failure why;
        failure_set_field(&why, "report", "There is no report \"%s\".",
                          call_parameter(call, "report"));
        call_refuse(call, CODE_NOT_FOUND, &why);
        return;
    }

    call_log(call, (log_subject){.player = report->player}, "close the report %s", report->id);
    write_report(call, call_begin(call), "report", report);
    call_send(call, NET_HTTP_OK);
}

void reports_handle_close(struct call *call) {
    storage_report_close(core_batch(call->core), call_parameter(call, "report"),
                         json_string_or(call->body, "note", ""), core_unix_ms(call->core),
                         call_await(call, on_closed));
}
