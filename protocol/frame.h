// Cuts a stream of bytes into messages, one a line. CRLF is accepted and blank lines are skipped.
#pragma once

#include <stdbool.h>

#include "base/buffer.h"

enum {
    FRAME_CLIENT_BYTES_MAX = 16 * 1024, // Of a client's message, without its line ending.
};

// A zeroed reader is ready. It holds memory only while a line is split between two inputs.
typedef struct frame_reader {
    buffer partial;
    bool delivered; // `partial` is the message that was last returned.
} frame_reader;

typedef enum frame_progress {
    FRAME_MESSAGE,
    FRAME_BINARY,    // Only from frame_read_mixed: a frame, without its length.
    FRAME_NEED_MORE, // All the input has been taken.
    FRAME_TOO_LARGE, // Known without waiting for the line's end. The stream cannot go on.
} frame_progress;

// Takes bytes from the front of `input`, up to the end of one message. Call it until it asks for
// more. The message has no line ending, and is valid until the next call, while the input is.
MUST_USE frame_progress frame_read(frame_reader *reader, slice *input, size_t bytes_max,
                                   slice *message);

// Releases any unfinished line and leaves the reader ready.
void frame_reader_free(frame_reader *reader);
