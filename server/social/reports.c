#include "server/social/reports.h"

#include "server/core/rate.h"
#include "server/social/approaches/contact.h"
#include "server/social/audiences/heard.h"

struct reports {
    rate_table made; // By reporter.
};

PART_STATE(reports)

static const rate_limit report_limit = {REPORT_INTERVAL_MS * INT64_C(1000), REPORT_BURST};

static rate *rate_of(const struct request *request) {
    return rate_table_find(request->core, &reports_state(request->core)->made,
                           slice_of(request->player->id));
}

void reports_add_lines(struct core *core, const storage_report *report) {
    buffer lines = {0};
    heard_quote(core, &lines, report->reporter, report->player, REPORT_LINES_MAX);
    if (lines.length > 0) {
        storage_report_add_lines(core_batch(core), report->id, buffer_slice(&lines));
    }
    buffer_free(&lines);
}

// A block is no bar, since whoever reports a player has often blocked them first.
static void on_target_read(struct request *request, const void *result) {
    struct core *core = request->core;
    const storage_relation *relation = result;
    if (relation->verdict != STORAGE_SOCIAL_BLOCKED && !contact_check(request, relation)) {
        return;
    }

    char id[CORE_ID_SIZE];
    core_new_id(core, id);
    storage_report report = {
        .id = id,
        .reporter = request->player->id,
        .player = contact_target(request),
        .reason = json_string_or(request->body, "reason", ""),
        .made_unix_ms = core_unix_ms(core),
    };
    rate_charge(core, rate_of(request), report_limit, 1);
    storage_report_add(core_batch(core), &report);
    reports_add_lines(core, &report);
    PARTS_TELL(report_made, core, &report);
    reply_ok(request);
}

void reports_handle_add(struct request *request) {
    int64_t wait_ms = rate_wait_ms(request->core, rate_of(request), report_limit);
    if (wait_ms > 0) {
        reply_retry_later(request, "report", wait_ms,
                          "You have made many reports. Try again in a few minutes.");
    } else if (request->core->disk_low) {
        reply_error(request, CODE_UNAVAILABLE, "The server is short of disk for reports.");
    } else {
        contact_await(request, on_target_read);
    }
}

static void close_reports(struct core *core) {
    rate_table_free(&reports_state(core)->made);
}

const core_part reports_part = {
    .state_size = sizeof(struct reports),
    .close = close_reports,
};
