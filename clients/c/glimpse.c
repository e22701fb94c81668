#include "clients/c/glimpse.h"

#include <sys/param.h>

enum {
    HEAD_BYTES_MAX = 256,
};

// The text is cut at the comma before the first list's key, and closed. If that was not between
// two members of the message, it does not parse.
client_glimpse client_glimpse_json(slice text, arena *pool) {
    client_glimpse glimpse = {.whole = text};
    const char *list = memchr(text.data, '[', MIN(text.length, HEAD_BYTES_MAX));
    const char *comma = list != NULL ? memrchr(text.data, ',', (size_t)(list - text.data)) : NULL;
    if (comma != NULL) {
        size_t length = (size_t)(comma - text.data);
        char *head = arena_copy(pool, text.data, length + 1);
        head[length] = '}';

        failure why;
        glimpse.head = json_parse_in(pool, (slice){head, length + 1}, JSON_DEPTH_MAX, &why);
        glimpse.rest = (slice){comma, text.length - length};
    }
    return glimpse;
}

client_glimpse client_glimpse_compact(const compact_decoder *decoder, slice message, arena *pool) {
    failure why;
    client_glimpse glimpse = {.rest = message, .whole = message};
    glimpse.head = compact_decode_head(decoder, &glimpse.rest, pool, &why);
    return glimpse;
}
