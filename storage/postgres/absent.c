// Stands in for this folder in a build without libpq.
#include "storage/postgres/postgres.h"

sql *postgres_open(storage_options options, failure *why) {
    (void)options;
    failure_set(why, "this build has no PostgreSQL support; install libpq and build it again");
    return NULL;
}

bool postgres_import(sqlite3 *source, const char *url, storage_table_callback *copied,
                     void *context, failure *why) {
    (void)source;
    (void)copied;
    (void)context;
    return postgres_open((storage_options){.url = url}, why) != NULL;
}
