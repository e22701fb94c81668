// The framer finds the same messages however the bytes are cut, none blank, long or unended.
#include "protocol/frame.h"
#include "tests/fuzz/fuzz.h"

enum {
    BYTES_MAX = 32,
};

// Appends each message with a newline, and a NUL if the stream was refused.
static void read_all(slice bytes, size_t piece_size, buffer *out) {
    frame_reader reader = {0};
    frame_progress status = FRAME_NEED_MORE;

    for (size_t at = 0; at < bytes.length && status != FRAME_TOO_LARGE; at += piece_size) {
        size_t left = bytes.length - at;
        slice input = {bytes.data + at, left < piece_size ? left : piece_size};
        slice message;

        while ((status = frame_read(&reader, &input, BYTES_MAX, &message)) == FRAME_MESSAGE) {
            FUZZ_REQUIRE(message.length > 0 && message.length <= BYTES_MAX);
            FUZZ_REQUIRE(memchr(message.data, '\n', message.length) == NULL);
            buffer_append(out, message.data, message.length);
            buffer_append_byte(out, '\n');
        }
        FUZZ_REQUIRE(status == FRAME_TOO_LARGE || input.length == 0);
        FUZZ_REQUIRE(reader.partial.length <= BYTES_MAX + 1);
    }

    if (status == FRAME_TOO_LARGE) {
        buffer_append_byte(out, '\0');
    }
    frame_reader_free(&reader);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    slice bytes = {(const char *)data, size};
    buffer whole = {0};
    buffer cut = {0};

    read_all(bytes, size, &whole);
    read_all(bytes, 1 + size % 7, &cut);
    FUZZ_REQUIRE(whole.length == cut.length &&
                 memcmp(buffer_text(&whole), buffer_text(&cut), cut.length) == 0);

    buffer_free(&whole);
    buffer_free(&cut);
    return 0;
}
