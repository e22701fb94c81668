// What other tasks use of those on battles. Private to storage/. Each handles any number of rows in
// a fixed number of queries, since on PostgreSQL every query is a round trip.
#pragma once

#include "storage/operations/battles/battles.h"
#include "storage/sql/sql.h"

enum {
    STEPS_PER_MARK = 32, // Reading a range of steps passes over fewer than this many others.
};

// All of a dictionary's definitions, in order.
slice dictionaries_read(sql *db, int64_t dictionary);

// Only pruning deletes dictionaries, so that no two nodes each leave one to the other. The first
// deletes one that nothing else keeps. The second takes note of those whose writers have ended or
// gone, deletes any that no replay uses, and returns what is left of the budget.
void dictionaries_release(sql *db, int64_t dictionary, const char *battle);
int dictionaries_prune_ended(sql *db, int budget);

// Takes the id of a transfer that has come to this node.
storage_live_battles battles_read_transfer(sql *db, const sql_value *transfer);

// Marks the steps of a few battles from schema 1, and compacts those that have been pruned. Returns
// false if none was left.
bool upgrade_some_battles(sql *db);

// SQLite merges pages only when a row leaves one, so a row that merely shrank would keep its room
// for good. This moves it to the end of the table.
#define COMPACT_BATTLES(which) SQL_SQLITE("REPLACE INTO battles SELECT * FROM battles WHERE " which)

// On PostgreSQL, gives the oldest results that have no position theirs. It needs the lock.
void results_lock(storage_batch *batch);
void results_number(sql *db);

// What names a result in a cursor, beside its position.
#define RESULT_STAMP "coalesce(stamp, battle)"
