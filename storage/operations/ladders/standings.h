// What the tasks on ratings, ladders and seasons share. Private to storage/.
#pragma once

#include "storage/operations/ladders/ladders.h"
#include "storage/sql/sql.h"

// The number of a queue's present season.
#define PRESENT_SEASON(queue)                                                                      \
    "(SELECT coalesce(max(number) + 1, 0) FROM ended_seasons "                                     \
    "WHERE ended_seasons.queue = " queue ")"

// A season ends under this lock, and whatever changes a standing shares it. So nothing changes in a
// season that has ended.
#define STANDINGS_LOCK "standings", "end"
#define SHARE_STANDINGS_LOCK                                                                       \
    SQL_POSTGRES("SELECT pg_advisory_xact_lock_shared(hashtextextended('standings\tend', 0))")

// For standings_read_finishes. The standing is `s`.
#define SELECT_FINISHES(at_home)                                                                   \
    "SELECT s.player, s.queue, e.id, s.season, s.final_rank, s.rating, "                           \
    "(SELECT assets FROM season_rewards r WHERE r.queue = s.queue AND r.season = s.season "        \
    "AND last_rank >= s.final_rank AND min_battles <= s.battles ORDER BY place LIMIT 1), "         \
    "e.reference, " at_home " "                                                                    \
    "FROM standings s JOIN ended_seasons e ON e.queue = s.queue AND e.number = s.season "

// A list of storage_finish.
sql_list standings_read_finishes(sql *db, sql_rows *rows);

// Fills in the ranks of entries that come best first. It reads one row for each rating, however
// many players there are.
void standings_rank(sql *db, sql_value queue, sql_value season, storage_standing *entries,
                    size_t count);

int64_t standings_count(sql *db, sql_value queue, sql_value season);

// NULL if the player is not listed.
const storage_standing *standings_find(sql *db, sql_value queue, sql_value season,
                                       sql_value player);
