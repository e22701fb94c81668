// Percent-decoding of paths and queries.
#include <ctype.h>
#include <stdlib.h>

#include "server/net/http.h"

enum {
    ESCAPE_LENGTH = 3,
    HEXADECIMAL = 16,
};

// Returns the byte that an escape at the start of `text` stands for, or NUL.
static char read_escape(slice text) {
    if (text.length < ESCAPE_LENGTH || text.data[0] != '%' ||
        !isxdigit((unsigned char)text.data[1]) || !isxdigit((unsigned char)text.data[2])) {
        return '\0';
    }

    char digits[] = {text.data[1], text.data[2], '\0'};
    return (char)strtol(digits, NULL, HEXADECIMAL);
}

static void decode(buffer *out, slice text, char plus) {
    for (size_t i = 0; i < text.length; i++) {
        char byte = read_escape((slice){text.data + i, text.length - i});

        if (byte != '\0') {
            i += ESCAPE_LENGTH - 1;
        } else if (text.data[i] == '+') {
            byte = plus;
        } else {
            byte = text.data[i];
        }
        buffer_append_byte(out, byte);
    }
}

void net_percent_decode(buffer *out, slice text) {
    decode(out, text, '+');
}

bool net_request_parameter(const net_request *request, const char *name, buffer *value) {
    const char *pair = request->query;

    while (*pair != '\0') {
        size_t length = strcspn(pair, "&");
        size_t name_length = strcspn(pair, "=&");

        if (name_length == strlen(name) && memcmp(pair, name, name_length) == 0) {
            size_t start = name_length < length ? name_length + 1 : length;
            decode(value, (slice){pair + start, length - start}, ' ');
            return true;
        }
        pair += length + (pair[length] == '&' ? 1 : 0);
    }
    return false;
}
