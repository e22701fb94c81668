// The routes by which operators read players' reports, and close them.
#pragma once

#include "server/api/calls/call.h"

// Ends with NULL.
extern const char *const report_statuses[];

call_handler reports_handle_list;
call_handler reports_handle_close;
