#include "server/net/list.h"

#include <strings.h>

static bool is_space(char byte) {
    return byte == ' ' || byte == '\t';
}

bool list_next(slice *rest, slice *item) {
    while (rest->length > 0 && (is_space(*rest->data) || *rest->data == ',')) {
        *rest = (slice){rest->data + 1, rest->length - 1};
    }
    if (rest->length == 0) {
        return false;
    }

    const char *comma = memchr(rest->data, ',', rest->length);
    *item = (slice){rest->data, comma != NULL ? (size_t)(comma - rest->data) : rest->length};
    *rest = (slice){rest->data + item->length, rest->length - item->length};
    while (is_space(item->data[item->length - 1])) {
        item->length--;
    }
    return true;
}

bool list_item_is(slice item, const char *text) {
    return item.length == strlen(text) && strncasecmp(item.data, text, item.length) == 0;
}

bool list_has(const char *list, const char *text) {
    slice rest = slice_of(list != NULL ? list : "");
    slice item;

    while (list_next(&rest, &item)) {
        if (list_item_is(item, text)) {
            return true;
        }
    }
    return false;
}
