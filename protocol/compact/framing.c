#include "protocol/compact/framing.h"

#include <sys/param.h>

#include "protocol/compact/format.h"

// Looks for a whole frame at the front. `wanted` is set to how many bytes it has with its length,
// or to one more than there are while that is not known.
static frame_progress find_frame(slice bytes, size_t bytes_max, size_t *wanted, slice *frame) {
    slice rest = bytes;
    uint64_t length = 0;
    if (!compact_read_varint(&rest, &length)) {
        *wanted = bytes.length + 1;
        return bytes.length < COMPACT_VARINT_BYTES_MAX ? FRAME_NEED_MORE : FRAME_TOO_LARGE;
    }
    if (length > bytes_max) {
        return FRAME_TOO_LARGE;
    }
    *wanted = bytes.length - rest.length + length;
    *frame = (slice){rest.data, length};
    return rest.length >= length ? FRAME_BINARY : FRAME_NEED_MORE;
}

frame_progress frame_read_mixed(frame_reader *reader, slice *input, size_t bytes_max,
                                slice *message) {
    if (reader->delivered) {
        frame_reader_free(reader);
    }
    buffer *partial = &reader->partial;
    slice start = partial->length > 0 ? buffer_slice(partial) : *input;
    if (start.length == 0 || start.data[0] == '{') {
        return frame_read(reader, input, bytes_max, message);
    }

    size_t wanted = 0;
    if (partial->length == 0 && find_frame(*input, bytes_max, &wanted, message) == FRAME_BINARY) {
        *input = (slice){input->data + wanted, input->length - wanted};
        return FRAME_BINARY;
    }
    for (;;) {
        frame_progress progress = find_frame(buffer_slice(partial), bytes_max, &wanted, message);
        if (progress != FRAME_NEED_MORE || input->length == 0) {
            reader->delivered = progress == FRAME_BINARY;
            return progress;
        }
        size_t taken = MIN(wanted - partial->length, input->length);
        buffer_append(partial, input->data, taken);
        *input = (slice){input->data + taken, input->length - taken};
    }
}

void frame_write_binary(buffer *out, slice frame) {
    // A brace begins a line, so that one length is given a needless second byte.
    if (frame.length == '{') {
        compact_write_byte(out, COMPACT_VARINT_BASE + '{');
        compact_write_byte(out, 0);
    } else {
        compact_write_varint(out, frame.length);
    }
    buffer_append(out, frame.data, frame.length);
}
