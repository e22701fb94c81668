// SQLite behind sql.h. Private to storage/.
#pragma once

#include <sqlite3.h>

#include "storage/driver.h"

// Takes over the connection.
sql *sqlite_wrap(sqlite3 *connection);
