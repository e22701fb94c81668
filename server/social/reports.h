// Players' reports of one another, which keep the chat that they are about.
#pragma once

#include "server/core/requests.h"
#include "storage/operations/social/reports.h"

enum {
    REPORT_REASON_LENGTH_MAX = 200,
    REPORT_LINES_MAX = 100, // From each node.
    REPORT_BURST = 5,
    REPORT_INTERVAL_MS = 5 * 60 * 1000,
};

extern const core_part reports_part;

request_handler reports_handle_add;

// A report has been made on this node. Others may have sent lines that belong in it too, and each
// calls the function. Only the report's id and its two players are needed.
DECLARE_HOOK(void, report_made, struct core *core, const storage_report *report);
void reports_add_lines(struct core *core, const storage_report *report);
