#include "server/net/websocket.h"

#include <endian.h>
#include <stdlib.h>
#include <wslay/wslay.h>

#include "base/memory.h"
#include "base/text.h"

enum {
    FINAL_BIT = 0x80,
    SHORT_LENGTH_MAX = 125, // Also the most that a control frame carries.
    LENGTH_IN_16_BITS = 126,
    LENGTH_IN_64_BITS = 127,
    CLIENT_HEADER_BYTES_MIN = 6,

    // What may be sent in a close frame, by IANA's registry.
    CODE_UNSENDABLE_FIRST = 1004,
    CODE_UNSENDABLE_LAST = 1006,
    CODE_ASSIGNED_LAST = 1014,
    CODE_APPLICATION_FIRST = 3000,
    CODE_APPLICATION_LAST = 4999,
};

struct websocket_decoder {
    wslay_frame_context_ptr frames;
    slice *input;
    size_t unfinished_bytes; // Given to wslay, and not part of any finished frame.
    size_t payload_read;     // Of the current frame.
    char control[SHORT_LENGTH_MAX];
};

static ssize_t supply(uint8_t *bytes, size_t size, int flags, void *context) {
    (void)flags;
    websocket_decoder *decoder = context;
    slice *input = decoder->input;
    if (input->length == 0) {
        return -1;
    }

    size_t length = size < input->length ? size : input->length;
    memcpy(bytes, input->data, length);
    *input = (slice){input->data + length, input->length - length};
    decoder->unfinished_bytes += length;
    return (ssize_t)length;
}

static websocket_decoder *decoder_take(websocket_decoder **spare) {
    static const struct wslay_frame_callbacks callbacks = {.recv_callback = supply};
    websocket_decoder *decoder = *spare;

    *spare = NULL;
    if (decoder == NULL) {
        decoder = memory_new(1, sizeof *decoder);
        if (wslay_frame_context_init(&decoder->frames, &callbacks, decoder) != 0) {
            abort();
        }
    }
    return decoder;
}

void websocket_decoder_free(websocket_decoder *decoder) {
    if (decoder != NULL) {
        wslay_frame_context_free(decoder->frames);
        free(decoder);
    }
}

void websocket_reader_free(websocket_reader *reader) {
    websocket_decoder_free(reader->decoder);
    buffer_free(&reader->message);
    *reader = (websocket_reader){0};
}

// Exact, because wslay refuses a length that is not written in the shortest way.
static size_t client_frame_bytes(size_t payload_length) {
    size_t extension = 0;

    if (payload_length > UINT16_MAX) {
        extension = sizeof(uint64_t);
    } else if (payload_length > SHORT_LENGTH_MAX) {
        extension = sizeof(uint16_t);
    }
    return CLIENT_HEADER_BYTES_MIN + extension + payload_length;
}

static websocket_input closing(uint16_t code, const char *reason) {
    return (websocket_input){WEBSOCKET_INPUT_CLOSE, code, slice_of(reason)};
}

// Returns what is wrong with a frame's header, or NULL.
static const char *find_violation(const websocket_reader *reader,
                                  const struct wslay_frame_iocb *frame) {
    if (frame->rsv != 0) {
        return "No extension was agreed.";
    }
    if (!frame->mask) {
        return "A client must mask its frames.";
    }

    switch (frame->opcode) {
    case WSLAY_CONTINUATION_FRAME:
        return reader->fragments == 0 ? "There is no message to continue." : NULL;
    case WSLAY_TEXT_FRAME:
    case WSLAY_BINARY_FRAME:
        return reader->fragments > 0 ? "The last message is unfinished." : NULL;
    case WSLAY_CONNECTION_CLOSE:
    case WSLAY_PING:
    case WSLAY_PONG:
        return !frame->fin || frame->payload_length > SHORT_LENGTH_MAX
                   ? "A control frame must be whole and at most 125 bytes."
                   : NULL;
    default:
        return "The opcode is unknown.";
    }
}

static bool is_sendable_code(uint16_t code) {
    if (code >= WEBSOCKET_CODE_NORMAL && code <= CODE_ASSIGNED_LAST) {
        return code < CODE_UNSENDABLE_FIRST || code > CODE_UNSENDABLE_LAST;
    }
    return code >= CODE_APPLICATION_FIRST && code <= CODE_APPLICATION_LAST;
}

static websocket_input answer_close(slice payload) {
    if (payload.length == 0) {
        return closing(WEBSOCKET_CODE_NORMAL, "");
    }

    uint16_t code = 0;
    if (payload.length >= sizeof code) {
        memcpy(&code, payload.data, sizeof code);
        code = be16toh(code);
    }
    if (!is_sendable_code(code)) {
        return closing(WEBSOCKET_CODE_PROTOCOL_ERROR, "The close code is not valid.");
    }
    if (!text_is_utf8((slice){payload.data + sizeof code, payload.length - sizeof code})) {
        return closing(WEBSOCKET_CODE_INVALID_TEXT, "The reason is not UTF-8.");
    }
    return closing(code, "");
}

static websocket_input take_control(websocket_decoder *decoder,
                                    const struct wslay_frame_iocb *frame) {
    slice payload = {decoder->control, decoder->payload_read + frame->data_length};

    memcpy(decoder->control + decoder->payload_read, frame->data, frame->data_length);
    if (payload.length < frame->payload_length) {
        return (websocket_input){0};
    }
    if (frame->opcode == WSLAY_CONNECTION_CLOSE) {
        return answer_close(payload);
    }
    return (websocket_input){
        .kind = frame->opcode == WSLAY_PING ? WEBSOCKET_INPUT_PING : WEBSOCKET_INPUT_PONG,
        .data = payload,
    };
}

static websocket_input take_text(websocket_reader *reader, const struct wslay_frame_iocb *frame,
                                 size_t bytes_max) {
    slice text = {(const char *)frame->data, frame->data_length};
    uint64_t unread = frame->payload_length - reader->decoder->payload_read;
    if (unread > bytes_max - reader->message.length ||
        reader->fragments == WEBSOCKET_FRAGMENTS_MAX) {
        return (websocket_input){.kind = WEBSOCKET_INPUT_TOO_LARGE};
    }

    bool ends_frame = text.length == unread;
    if (!ends_frame || !frame->fin) {
        buffer_append(&reader->message, text.data, text.length);
        if (ends_frame) {
            reader->fragments++;
        }
        return (websocket_input){0};
    }

    // A message that came in one piece is handed over where it lies.
    if (reader->message.length > 0) {
        buffer_append(&reader->message, text.data, text.length);
        text = buffer_slice(&reader->message);
        reader->delivered = true;
    }
    reader->fragments = 0;
    if (!text_is_utf8(text)) {
        return closing(WEBSOCKET_CODE_INVALID_TEXT, "The text is not UTF-8.");
    }
    return (websocket_input){.kind = WEBSOCKET_INPUT_MESSAGE, .data = text};
}

// Takes one piece of a frame's payload. Unless that finishes something, asks for more.
static websocket_input take_piece(websocket_reader *reader, const struct wslay_frame_iocb *frame,
                                  size_t bytes_max) {
    const char *violation = find_violation(reader, frame);
    if (violation != NULL) {
        return closing(WEBSOCKET_CODE_PROTOCOL_ERROR, violation);
    }
    if (frame->opcode == WSLAY_BINARY_FRAME) {
        return closing(WEBSOCKET_CODE_UNSUPPORTED_DATA, "Send JSON in text messages.");
    }

    websocket_decoder *decoder = reader->decoder;
    websocket_input got = wslay_is_ctrl_frame(frame->opcode) ? take_control(decoder, frame)
                                                             : take_text(reader, frame, bytes_max);

    decoder->payload_read += frame->data_length;
    if (decoder->payload_read == frame->payload_length) {
        decoder->unfinished_bytes -= client_frame_bytes(decoder->payload_read);
        decoder->payload_read = 0;
    }
    return got;
}

websocket_input websocket_read(websocket_reader *reader, slice *input, size_t bytes_max,
                               websocket_decoder **spare) {
    if (reader->delivered) {
        buffer_free(&reader->message);
        reader->delivered = false;
    }
    if (reader->decoder == NULL) {
        reader->decoder = decoder_take(spare);
    }
    reader->decoder->input = input;

    for (;;) {
        struct wslay_frame_iocb frame;
        ssize_t result = wslay_frame_recv(reader->decoder->frames, &frame);
        if (result == WSLAY_ERR_WANT_READ) {
            if (input->length == 0) {
                break;
            }
            continue;
        }
        if (result < 0) {
            return closing(WEBSOCKET_CODE_PROTOCOL_ERROR, "The frame's length is malformed.");
        }

        websocket_input got = take_piece(reader, &frame, bytes_max);
        if (got.kind != WEBSOCKET_INPUT_NEED_MORE) {
            return got;
        }
    }

    if (reader->decoder->unfinished_bytes == 0) {
        websocket_decoder_free(*spare);
        *spare = reader->decoder;
        reader->decoder = NULL;
    }
    return (websocket_input){0};
}

static void write_header(buffer *out, websocket_opcode opcode, size_t length) {
    buffer_append_byte(out, (char)(FINAL_BIT | opcode));

    if (length <= SHORT_LENGTH_MAX) {
        buffer_append_byte(out, (char)length);
    } else if (length <= UINT16_MAX) {
        uint16_t ordered = htobe16((uint16_t)length);
        buffer_append_byte(out, LENGTH_IN_16_BITS);
        buffer_append(out, &ordered, sizeof ordered);
    } else {
        uint64_t ordered = htobe64(length);
        buffer_append_byte(out, LENGTH_IN_64_BITS);
        buffer_append(out, &ordered, sizeof ordered);
    }
}

void websocket_write(buffer *out, websocket_opcode opcode, slice payload) {
    write_header(out, opcode, payload.length);
    buffer_append(out, payload.data, payload.length);
}

void websocket_write_close(buffer *out, uint16_t code, slice reason) {
    uint16_t ordered = htobe16(code);

    write_header(out, WEBSOCKET_CLOSE, sizeof ordered + reason.length);
    buffer_append(out, &ordered, sizeof ordered);
    buffer_append(out, reason.data, reason.length);
}
