// RFC 6455 frames, without I/O. The only user of wslay.
//
// This sits on wslay's frame layer, whose context takes 4 KB. So a reader holds one only while it
// is in the middle of a frame, and otherwise borrows the one spare that all readers share.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"

enum {
    WEBSOCKET_FRAGMENTS_MAX = 1024, // Of one message.
};

typedef enum websocket_opcode {
    WEBSOCKET_TEXT = 0x1,
    WEBSOCKET_BINARY = 0x2,
    WEBSOCKET_CLOSE = 0x8,
    WEBSOCKET_PING = 0x9,
    WEBSOCKET_PONG = 0xA,
} websocket_opcode;

typedef enum websocket_code {
    WEBSOCKET_CODE_NORMAL = 1000,
    WEBSOCKET_CODE_GOING_AWAY = 1001,
    WEBSOCKET_CODE_PROTOCOL_ERROR = 1002,
    WEBSOCKET_CODE_UNSUPPORTED_DATA = 1003,
    WEBSOCKET_CODE_INVALID_TEXT = 1007,
    WEBSOCKET_CODE_POLICY = 1008,
    WEBSOCKET_CODE_TOO_LARGE = 1009,
} websocket_code;

typedef struct websocket_decoder websocket_decoder;

// A zeroed reader is ready.
typedef struct websocket_reader {
    websocket_decoder *decoder;
    buffer message;
    uint16_t fragments; // Those finished, of an unfinished message.
    bool delivered;     // `message` is the one that was last returned.
} websocket_reader;

typedef enum websocket_input_kind {
    WEBSOCKET_INPUT_NEED_MORE, // All the input has been taken.
    WEBSOCKET_INPUT_MESSAGE,   // Valid UTF-8.
    WEBSOCKET_INPUT_PING,
    WEBSOCKET_INPUT_PONG,
    WEBSOCKET_INPUT_TOO_LARGE, // The stream cannot go on.
    WEBSOCKET_INPUT_CLOSE,     // The peer closed, or broke a rule: close with `code` and `data`.
} websocket_input_kind;

typedef struct websocket_input {
    websocket_input_kind kind;
    uint16_t code;
    slice data; // Valid until the next call.
} websocket_input;

// Takes bytes from the front of `input`, perhaps more than those of what it returns.
// Call it until it asks for more, even with no input left. `*spare` starts as NULL.
MUST_USE websocket_input websocket_read(websocket_reader *reader, slice *input, size_t bytes_max,
                                        websocket_decoder **spare);
void websocket_reader_free(websocket_reader *reader);
void websocket_decoder_free(websocket_decoder *decoder);

// Each appends one frame as a server sends it.
void websocket_write(buffer *out, websocket_opcode opcode, slice payload);
void websocket_write_close(buffer *out, uint16_t code, slice reason);
