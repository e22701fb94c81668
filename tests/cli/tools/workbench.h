// `turnstone workbench` on the fixture's small game, reached over HTTP.
#pragma once

#include "tests/cli/tools/fixture.h"
#include "tests/support/http.h"

#define WORKBENCH_SUITE(name) TestSuite(name, .init = set_up, .fini = workbench_end, .timeout = 180)

// The knight in the cave, as the member of a question.
#define CAVE "'setup':{'stage':'cave','seats':[{'id':'allies','units':[{'unit':'knight'}]}]}"

// `flag` and its `value` may be NULL.
void workbench_start(const char *flag, const char *value);

// Stops it, failing unless it exits 0, and tears the fixture down.
void workbench_end(void);

// Posts a question, in which ' stands for ", and fails unless it is answered with this status.
http_answer workbench_ask(int status, const char *name, const char *body);

// Waits until what is said of the tables has this text.
http_answer workbench_await(const char *part);

// Waits until other tables are in use than when this was last called, or it started.
void workbench_await_change(void);

void workbench_pause(void);
