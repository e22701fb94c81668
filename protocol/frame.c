#include "protocol/frame.h"

#include <sys/param.h>

#include "protocol/compact/format.h"

static bool is_blank(slice line) {
    for (size_t i = 0; i < line.length; i++) {
        if (line.data[i] != ' ' && line.data[i] != '\t' && line.data[i] != '\r') {
            return false;
        }
    }
    return true;
}

// Counts the line so far, but for a last carriage return, which may begin its ending.
static size_t content_length(const buffer *partial, slice piece) {
    slice last = piece.length > 0 ? piece : buffer_slice(partial);
    bool ends_with_return = last.length > 0 && last.data[last.length - 1] == '\r';

    return partial->length + piece.length - (ends_with_return ? 1 : 0);
}

frame_progress frame_read(frame_reader *reader, slice *input, size_t bytes_max, slice *message) {
    if (reader->delivered) {
        frame_reader_free(reader);
    }

    while (input->length > 0) {
        const char *newline = memchr(input->data, '\n', input->length);
        slice piece = {input->data,
                       newline != NULL ? (size_t)(newline - input->data) : input->length};
        size_t length = content_length(&reader->partial, piece);
        if (length > bytes_max) {
            return FRAME_TOO_LARGE;
        }

        size_t taken = piece.length + (newline != NULL ? 1 : 0);
        *input = (slice){input->data + taken, input->length - taken};
        if (newline == NULL) {
            buffer_append(&reader->partial, piece.data, piece.length);
            break;
        }

        if (reader->partial.length > 0) {
            buffer_append(&reader->partial, piece.data, piece.length);
            piece.data = reader->partial.data;
            reader->delivered = true;
        }
        *message = (slice){piece.data, length};
        if (!is_blank(*message)) {
            return FRAME_MESSAGE;
        }
        frame_reader_free(reader);
    }
    return FRAME_NEED_MORE;
}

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

void frame_reader_free(frame_reader *reader) {
    buffer_free(&reader->partial);
    reader->delivered = false;
}
