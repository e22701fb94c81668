// What other tasks use of those on players. Private to storage/. Each handles any number of rows in
// a fixed number of queries, since on PostgreSQL every query is a round trip.
#pragma once

#include "storage/sql/sql.h"

enum {
    TOKEN_SELECTOR_BYTES = 16, // Of its digest.
};

// Takes an id, and returns a storage_account or NULL.
sql_task accounts_read_one;

// Takes the id of a transfer that has come to this node, and returns a list of storage_account.
sql_list accounts_read_transfer(sql *db, const sql_value *transfer);

// A player's storage_instances, by number.
sql_list instances_read(sql *db, const char *player);

// Folds at most `budget` names of accounts from schema 1. Returns what is left of the budget.
int names_fold_some(sql *db, int budget);
