#include "base/json_write.h"

#include <cjson/cJSON.h>

#include "base/memory.h"

enum {
    DELETE = 0x7f,
};

#define EIGHT_CONTROLS true, true, true, true, true, true, true, true

const bool json_needs_escape[UINT8_MAX + 1] = {
    EIGHT_CONTROLS, EIGHT_CONTROLS, EIGHT_CONTROLS,  EIGHT_CONTROLS,
    ['"'] = true,   ['\\'] = true,  [DELETE] = true,
};

static void append_escape(buffer *out, unsigned char byte) {
    if (byte == '"' || byte == '\\') {
        buffer_append_byte(out, '\\');
        buffer_append_byte(out, (char)byte);
    } else if (byte == '\n') {
        buffer_append_text(out, "\\n");
    } else {
        buffer_append_text(out, "\\u00");
        buffer_append_hex(out, &byte, 1);
    }
}

void json_append_quoted(buffer *out, slice text) {
    char *next = buffer_reserve(out, text.length + 2);
    *next++ = '"';
    for (size_t at = 0; at < text.length; at++) {
        unsigned char byte = (unsigned char)text.data[at];
        if (json_needs_escape[byte]) {
            out->length = (size_t)(next - out->data);
            append_escape(out, byte);
            next = buffer_reserve(out, text.length - at);
        } else {
            *next++ = (char)byte;
        }
    }
    *next++ = '"';
    out->length = (size_t)(next - out->data);
}

void json_tree(buffer *out, const char *key, const cJSON *item) {
    char *text = item != NULL ? memory_require(cJSON_PrintUnformatted(item)) : NULL;
    json_raw(out, key, slice_of(text != NULL ? text : "null"));
    cJSON_free(text);
}
