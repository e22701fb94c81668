#include "base/codec.h"

enum {
    VALUE_BITS = 64,
};

void codec_put_bytes(buffer *out, slice bytes) {
    codec_put_unsigned(out, bytes.length);
    buffer_append(out, bytes.data, bytes.length);
}

static uint64_t fail(codec_reader *reader) {
    reader->failed = true;
    reader->rest.length = 0;
    return 0;
}

uint64_t codec_get_unsigned(codec_reader *reader, uint64_t maximum) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < VALUE_BITS && reader->rest.length > 0;
         shift += CODEC_GROUP_BITS) {
        uint64_t byte = (unsigned char)*reader->rest.data++;
        reader->rest.length--;

        uint64_t group = byte & CODEC_GROUP_MASK;
        if (group << shift >> shift != group) {
            break;
        }
        value |= group << shift;
        if ((byte & CODEC_MORE_FOLLOWS) == 0) {
            return value <= maximum ? value : fail(reader);
        }
    }
    return fail(reader);
}

int64_t codec_get_signed(codec_reader *reader) {
    uint64_t zigzag = codec_get_unsigned(reader, UINT64_MAX);
    return (int64_t)((zigzag & 1) != 0 ? ~(zigzag >> 1) : zigzag >> 1);
}

slice codec_get_bytes(codec_reader *reader) {
    uint64_t length = codec_get_unsigned(reader, UINT64_MAX);
    if (reader->failed || length > reader->rest.length) {
        fail(reader);
        return slice_of("");
    }

    slice bytes = {reader->rest.data, length};
    reader->rest.data += length;
    reader->rest.length -= length;
    return bytes;
}

void codec_get_text(codec_reader *reader, char *text, size_t size) {
    slice bytes = codec_get_bytes(reader);
    if (bytes.length >= size || memchr(bytes.data, '\0', bytes.length) != NULL) {
        fail(reader);
        bytes.length = 0;
    }
    memcpy(text, bytes.data, bytes.length);
    text[bytes.length] = '\0';
}
