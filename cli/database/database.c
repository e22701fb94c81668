#include "cli/database/database.h"

#include <stdlib.h>

static const char *variable_or(const char *name, const char *fallback) {
    const char *value = getenv(name);
    return value != NULL && value[0] != '\0' ? value : fallback;
}

storage_options database_options(const database_settings *settings, storage_access access) {
    storage_options options = {
        .folder = settings->data,
        .url = settings->url,
        .access = access,
    };
    if (options.folder == NULL && options.url == NULL) {
        options.folder = variable_or("TURNSTONE_DATA", "turnstone-data");
        options.url = variable_or("TURNSTONE_DATABASE", NULL);
    }
    return options;
}

storage *database_open(const database_settings *settings, failure *why) {
    return storage_open(database_options(settings, STORAGE_INSPECT), why);
}
