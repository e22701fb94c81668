#include "protocol/frame.h"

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

void frame_reader_free(frame_reader *reader) {
    buffer_free(&reader->partial);
    reader->delivered = false;
}
