// What other tasks use of those on parties. Private to storage/.
#pragma once

#include "storage/operations/social/parties.h"
#include "storage/sql/sql.h"

// Takes the id of a transfer that has come to this node.
storage_parties parties_read_transfer(sql *db, const sql_value *transfer);
