// The decoder takes any frames without harm, and whatever it accepts survives being encoded again.
// The input is a stream as TCP carries it, which is read in pieces.
#include <sys/param.h>

#include "protocol/compact/decoder.h"
#include "protocol/compact/encoder.h"
#include "protocol/compact/framing.h"
#include "tests/fuzz/fuzz.h"

enum {
    JSON_BYTES_MAX = 1 << 16,
    PIECE_BYTES_MAX = 200,
};

// Whether it has few enough values and bytes to print. Entries can make much out of little.
static bool is_small(const cJSON *item, size_t *bytes) {
    for (; item != NULL && *bytes <= JSON_BYTES_MAX; item = item->next) {
        *bytes += 1 + (item->string != NULL ? strlen(item->string) : 0) +
                  (item->valuestring != NULL ? strlen(item->valuestring) : 0);
        is_small(item->child, bytes);
    }
    return *bytes <= JSON_BYTES_MAX;
}

static void check_encodes_again(const cJSON *message, arena *pool) {
    failure why;
    compact_peer peer = {0};
    compact_decoder decoder = {0};
    buffer frame = {0};
    compact_encoder *encoder = compact_encoder_new(0);

    battle_json_message source = {.head = slice_of(json_print_in(pool, message, ""))};
    const compact_message *encoded = compact_encode(encoder, &source, pool);
    if (encoded != NULL) {
        compact_prepare(encoder, &peer, encoded, &frame);
        buffer_append(&frame, encoded->body.data, encoded->body.length);
        slice rest = buffer_slice(&frame);
        FUZZ_REQUIRE(compact_take_definitions(&decoder, &rest, &why));
        const cJSON *again = compact_decode(&decoder, rest, pool, &why);
        const cJSON *parsed = json_parse_in(pool, source.head, JSON_DEPTH_MAX, &why);
        FUZZ_REQUIRE(strcmp(json_print_in(pool, again, ""), json_print_in(pool, parsed, "")) == 0);
    }

    compact_encoder_free(encoder);
    buffer_free(&frame);
    compact_decoder_free(&decoder);
    compact_peer_free(&peer);
}

static bool take_frame(compact_decoder *decoder, slice frame) {
    failure why;
    if (!compact_take_definitions(decoder, &frame, &why)) {
        return false;
    }

    arena pool = {0};
    slice rest = frame;
    const cJSON *head = compact_decode_head(decoder, &rest, &pool, &why);
    const cJSON *message = compact_decode(decoder, frame, &pool, &why);
    FUZZ_REQUIRE(message == NULL || (json_is(message, cJSON_Object) && head != NULL));
    if (message != NULL && is_small(message, &(size_t){0})) {
        check_encodes_again(message, &pool);
    }
    arena_free(&pool);
    return frame.length == 0 || message != NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    compact_decoder decoder = {0};
    slice input = {(const char *)data, size};
    frame_reader reader = {0};
    bool good = true;
    while (good && input.length > 0) {
        slice piece = {input.data, MIN(input.length, 1 + size % PIECE_BYTES_MAX)};
        input = (slice){input.data + piece.length, input.length - piece.length};
        slice message;
        frame_progress progress = FRAME_MESSAGE;
        while (good && progress != FRAME_NEED_MORE) {
            progress = frame_read_mixed(&reader, &piece, JSON_BYTES_MAX, &message);
            good = progress == FRAME_BINARY ? take_frame(&decoder, message)
                                            : progress != FRAME_TOO_LARGE;
        }
    }
    frame_reader_free(&reader);
    FUZZ_REQUIRE(decoder.bytes <= COMPACT_DECODER_BYTES_MAX);
    compact_decoder_free(&decoder);
    return 0;
}
