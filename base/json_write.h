// Writes JSON straight into a buffer, which is some forty times faster than building a tree.
//
// Every function takes the member's `key`, or NULL inside an array and at the top level. Keys are
// written as they are: for one that may need escaping, call json_key and then pass NULL. Commas
// follow from the last byte in the buffer, so there is no state, and one writer can add members to
// an object that another has opened.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"

// By byte.
extern const bool json_needs_escape[UINT8_MAX + 1];

void json_append_quoted(buffer *out, slice text);

// Inlined so that the length of a literal key is known when compiling.
static inline void json_begin_value(buffer *out, const char *key) {
    size_t key_length = key != NULL ? strlen(key) : 0;
    char *next = buffer_reserve(out, key_length + sizeof ",\"\":");

    if (out->length > 0 && next[-1] != '{' && next[-1] != '[' && next[-1] != ':' &&
        next[-1] != '\n') {
        *next++ = ',';
    }
    if (key != NULL) {
        *next++ = '"';
        next = mempcpy(next, key, key_length);
        *next++ = '"';
        *next++ = ':';
    }
    out->length = (size_t)(next - out->data);
}

static inline void json_key(buffer *out, const char *key) {
    json_begin_value(out, NULL);
    json_append_quoted(out, slice_of(key));
    buffer_append_byte(out, ':');
}

static inline void json_object(buffer *out, const char *key) {
    json_begin_value(out, key);
    buffer_append_byte(out, '{');
}

static inline void json_object_end(buffer *out) {
    buffer_append_byte(out, '}');
}

static inline void json_array(buffer *out, const char *key) {
    json_begin_value(out, key);
    buffer_append_byte(out, '[');
}

static inline void json_array_end(buffer *out) {
    buffer_append_byte(out, ']');
}

// For these two, `text` must be UTF-8.
static inline void json_string(buffer *out, const char *key, const char *text) {
    json_begin_value(out, key);
    json_append_quoted(out, slice_of(text));
}

static inline void json_slice(buffer *out, const char *key, slice text) {
    json_begin_value(out, key);
    json_append_quoted(out, text);
}

// Writes nothing, not even the key, if `text` is NULL.
static inline void json_optional(buffer *out, const char *key, const char *text) {
    if (text != NULL) {
        json_string(out, key, text);
    }
}

static inline void json_integer(buffer *out, const char *key, int64_t value) {
    json_begin_value(out, key);
    buffer_append_integer(out, value);
}

static inline void json_boolean(buffer *out, const char *key, bool value) {
    json_begin_value(out, key);
    buffer_append_text(out, value ? "true" : "false");
}

// Writes JSON that is already encoded.
static inline void json_raw(buffer *out, const char *key, slice json) {
    json_begin_value(out, key);
    buffer_append(out, json.data, json.length);
}

// Writes a tree, or null for NULL.
struct cJSON;
void json_tree(buffer *out, const char *key, const struct cJSON *item);

// Writes value / 10^decimals exactly, without trailing zeros.
static inline void json_decimal(buffer *out, const char *key, int64_t value, int decimals) {
    json_begin_value(out, key);
    buffer_append_decimal(out, value, decimals);
}
