#include "cli/database/database.h"

#include <stdlib.h>

storage *database_open(const database_settings *settings, failure *why) {
    const char *data = settings->data != NULL ? settings->data : getenv("TURNSTONE_DATA");
    return storage_open((storage_options){.folder = data != NULL ? data : "turnstone-data",
                                          .access = STORAGE_INSPECT},
                        why);
}

static void keep(void *context, const void *result) {
    *(const void **)context = result;
}

storage_callback database_keep(const void **result) {
    return (storage_callback){keep, result};
}

bool database_read(storage *store, storage_batch *batch, failure *why) {
    if (!storage_run(store, batch, why)) {
        return failure_set(why, "cannot read the database: %s", why->message);
    }
    storage_batch_complete(batch);
    return true;
}
