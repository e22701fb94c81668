#include "base/json_write.h"

enum {
    DELETE = 0x7f,
};

static bool needs_escape(unsigned char byte) {
    return byte < ' ' || byte == '"' || byte == '\\' || byte == DELETE;
}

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
    buffer_append_byte(out, '"');

    size_t copied = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (needs_escape((unsigned char)text.data[i])) {
            buffer_append(out, text.data + copied, i - copied);
            append_escape(out, (unsigned char)text.data[i]);
            copied = i + 1;
        }
    }
    if (copied < text.length) {
        buffer_append(out, text.data + copied, text.length - copied);
    }

    buffer_append_byte(out, '"');
}

void json_append_decimal(buffer *out, int64_t value, int decimals) {
    int64_t scale = 1;
    for (int i = 0; i < decimals; i++) {
        scale *= 10;
    }
    int64_t whole = value / scale;
    int64_t fraction = value < 0 ? -(value % scale) : value % scale;

    if (value < 0 && whole == 0) {
        buffer_append_byte(out, '-');
    }
    buffer_append_integer(out, whole);

    if (fraction > 0) {
        buffer_append_byte(out, '.');
    }
    while (fraction > 0) {
        scale /= 10;
        buffer_append_byte(out, (char)('0' + fraction / scale));
        fraction %= scale;
    }
}
