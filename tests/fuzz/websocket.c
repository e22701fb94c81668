// WebSocket frames give the same events however the bytes are cut, and what one reader leaves in
// the shared decoder never reaches another.
#include "server/net/websocket.h"
#include "base/text.h"
#include "tests/fuzz/fuzz.h"

enum {
    BYTES_MAX = 6000, // More than wslay buffers.
    CONTROL_BYTES_MAX = 125,
};

static void check_bystander(websocket_decoder **spare) {
    static const char frame[] = "\x81\x82\0\0\0\0hi";
    websocket_reader reader = {0};
    slice input = {frame, sizeof frame - 1};

    websocket_input got = websocket_read(&reader, &input, BYTES_MAX, spare);
    FUZZ_REQUIRE(got.kind == WEBSOCKET_INPUT_MESSAGE && got.data.length == 2 &&
                 memcmp(got.data.data, "hi", 2) == 0);
    got = websocket_read(&reader, &input, BYTES_MAX, spare);
    FUZZ_REQUIRE(got.kind == WEBSOCKET_INPUT_NEED_MORE && reader.decoder == NULL);
    websocket_reader_free(&reader);
}

// Returns whether the stream goes on.
static bool record(websocket_input got, buffer *out) {
    if (got.kind == WEBSOCKET_INPUT_MESSAGE) {
        FUZZ_REQUIRE(got.data.length <= BYTES_MAX && text_is_utf8(got.data));
    } else {
        FUZZ_REQUIRE(got.data.length <= CONTROL_BYTES_MAX);
    }

    buffer_format(out, "%d %d %zu:", got.kind, got.code, got.data.length);
    buffer_append(out, got.data.data, got.data.length);
    return got.kind != WEBSOCKET_INPUT_CLOSE && got.kind != WEBSOCKET_INPUT_TOO_LARGE;
}

static void read_all(slice bytes, size_t piece_size, buffer *out) {
    websocket_reader reader = {0};
    websocket_decoder *spare = NULL;
    bool open = true;

    for (size_t at = 0; at < bytes.length && open; at += piece_size) {
        size_t left = bytes.length - at;
        slice input = {bytes.data + at, left < piece_size ? left : piece_size};

        while (open) {
            websocket_input got = websocket_read(&reader, &input, BYTES_MAX, &spare);
            if (got.kind == WEBSOCKET_INPUT_NEED_MORE) {
                FUZZ_REQUIRE(input.length == 0 && reader.message.length <= BYTES_MAX);
                break;
            }
            open = record(got, out);
        }
        check_bystander(&spare);
    }

    websocket_reader_free(&reader);
    websocket_decoder_free(spare);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    slice bytes = {(const char *)data, size};
    buffer whole = {0};
    buffer cut = {0};

    read_all(bytes, size, &whole);
    read_all(bytes, 1 + size % 7 + size / 64, &cut);
    FUZZ_REQUIRE(whole.length == cut.length &&
                 memcmp(buffer_text(&whole), buffer_text(&cut), cut.length) == 0);

    buffer_free(&whole);
    buffer_free(&cut);
    return 0;
}
