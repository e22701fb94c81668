// Reading a ladder, for players and for the backend.
#pragma once

#include "base/language.h"
#include "server/core/requests.h"
#include "storage/operations/ladders/ladders.h"

// By ladder_scope. Ends with NULL.
extern const char *const leaderboard_scopes[];

request_handler leaderboard_handle_get;

// Returns false, and says why, unless the present tables have this queue and it is ranked.
MUST_USE bool leaderboard_check_queue(const struct core *core, const char *queue, failure *why);

// Fills in the query's page from a checked request's `after` and `limit`. Returns false if `after`
// is no cursor of a ladder.
MUST_USE bool leaderboard_read_page(const cJSON *request, storage_ladder_query *query);

// Adds the members of the answer to an open object.
void leaderboard_write(const struct core *core, buffer *out, const char *queue,
                       const storage_ladder *ladder, const language_tag *language);

// Adds `season`, `rank`, `rating` and `rewards` to an open object.
void leaderboard_write_finish(buffer *out, const storage_finish *finish);
