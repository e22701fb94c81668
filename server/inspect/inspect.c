#include "server/inspect/inspect.h"

static void keep(void *context, const void *result) {
    *(const void **)context = result;
}

storage_callback inspect_keep(const void **result) {
    return (storage_callback){keep, result};
}

bool inspect_read(storage *store, storage_batch *batch, failure *why) {
    if (!storage_run(store, batch, why)) {
        return failure_set(why, "cannot read the database: %s", why->message);
    }
    storage_batch_complete(batch);
    return true;
}
