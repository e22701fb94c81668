#include "server/net/request.h"

#include <ctype.h>
#include <http_parser.h>
#include <stdlib.h>
#include <strings.h>

#include "base/memory.h"

typedef enum head_part {
    PART_TARGET,
    PART_NAME,
    PART_VALUE,
    PART_BODY, // The head is over. Trailers are ignored.
} head_part;

struct request_reader {
    http_parser parser;
    head_part part;
    buffer head; // The target, then each name and value, each with a NUL.
    buffer body;
    net_body_limit *limit;
    void *context;
    size_t body_bytes_max;
    failure too_long; // The words of that refusal.
    bool wants_continue;
    bool complete;
    net_header headers[NET_HEADERS_MAX];
    request_result result;
};

// Returns what makes http-parser stop.
static int refuse(request_reader *reader, int http_code, const char *message) {
    bool too_large = http_code == NET_HTTP_CONTENT_TOO_LARGE ||
                     http_code == NET_HTTP_URI_TOO_LONG || http_code == NET_HTTP_HEADERS_TOO_LARGE;

    reader->result.refusal = (request_refusal){
        .http_code = http_code,
        .code = too_large ? "too_large" : "bad_request",
        .message = message,
    };
    return -1;
}

static int refuse_large_head(request_reader *reader) {
    if (reader->part == PART_TARGET) {
        return refuse(reader, NET_HTTP_URI_TOO_LONG, "The address is longer than 16 KiB.");
    }
    return refuse(reader, NET_HTTP_HEADERS_TOO_LARGE,
                  "The headers are more than 64, or longer than 16 KiB.");
}

static int refuse_large_body(request_reader *reader) {
    failure_set(&reader->too_long, "The body is longer than %zu MiB.",
                reader->body_bytes_max >> 20);
    return refuse(reader, NET_HTTP_CONTENT_TOO_LARGE,
                  reader->body_bytes_max == 0 ? "Nothing on this port takes a body."
                                              : reader->too_long.message);
}

static int take_head(http_parser *parser, head_part part, const char *bytes, size_t length) {
    request_reader *reader = parser->data;
    if (reader->part == PART_BODY) {
        return 0;
    }

    if (part != reader->part) {
        buffer_append_byte(&reader->head, '\0');
        reader->result.request.header_count += part == PART_NAME ? 1 : 0;
        reader->part = part;
    }
    if (reader->head.length + length > NET_HEAD_BYTES_MAX ||
        reader->result.request.header_count > NET_HEADERS_MAX) {
        return refuse_large_head(reader);
    }

    // http-parser lets a space into a name, where a proxy might read the header differently.
    if (memchr(bytes, '\0', length) != NULL ||
        (part == PART_NAME && memchr(bytes, ' ', length) != NULL)) {
        return refuse(reader, NET_HTTP_BAD_REQUEST, "A header is malformed.");
    }
    buffer_append(&reader->head, bytes, length);
    return 0;
}

static int on_target(http_parser *parser, const char *bytes, size_t length) {
    return take_head(parser, PART_TARGET, bytes, length);
}

static int on_name(http_parser *parser, const char *bytes, size_t length) {
    return take_head(parser, PART_NAME, bytes, length);
}

static int on_value(http_parser *parser, const char *bytes, size_t length) {
    return take_head(parser, PART_VALUE, bytes, length);
}

// Returns the next of the head's texts, without spaces at its end.
static char *next_text(char **cursor) {
    char *text = *cursor;
    size_t length = strlen(text);

    *cursor += length + 1;
    while (length > 0 && (text[length - 1] == ' ' || text[length - 1] == '\t')) {
        text[--length] = '\0';
    }
    return text;
}

static const char *cut_field(char *target, const struct http_parser_url *url,
                             enum http_parser_url_fields field, const char *fallback) {
    if ((url->field_set & (1U << field)) == 0) {
        return fallback;
    }

    char *start = target + url->field_data[field].off;
    start[url->field_data[field].len] = '\0';
    return start;
}

static bool split_head(request_reader *reader) {
    net_request *request = &reader->result.request;

    // The second NUL is the value of a last header that had none.
    buffer_append(&reader->head, "\0", 2);
    char *cursor = reader->head.data;
    char *target = next_text(&cursor);
    for (size_t i = 0; i < request->header_count; i++) {
        reader->headers[i].name = next_text(&cursor);
        reader->headers[i].value = next_text(&cursor);
    }

    struct http_parser_url url;
    http_parser_url_init(&url);
    if (http_parser_parse_url(target, strlen(target), 0, &url) != 0) {
        return false;
    }

    request->method = http_method_str(reader->parser.method);
    request->path = cut_field(target, &url, UF_PATH, "/");
    request->query = cut_field(target, &url, UF_QUERY, "");
    request->headers = reader->headers;
    return true;
}

static size_t count_headers(const net_request *request, const char *name) {
    size_t count = 0;

    for (size_t i = 0; i < request->header_count; i++) {
        count += strcasecmp(request->headers[i].name, name) == 0 ? 1 : 0;
    }
    return count;
}

static int check_body_headers(request_reader *reader) {
    const net_request *request = &reader->result.request;

    const char *encoding = net_request_header(request, "Transfer-Encoding");
    if (encoding != NULL &&
        (strcasecmp(encoding, "chunked") != 0 || count_headers(request, "Transfer-Encoding") > 1)) {
        return refuse(reader, NET_HTTP_NOT_IMPLEMENTED,
                      "The only Transfer-Encoding taken is chunked.");
    }
    reader->body_bytes_max = reader->limit(reader->context, request);
    if ((reader->parser.flags & F_CONTENTLENGTH) != 0 &&
        reader->parser.content_length > reader->body_bytes_max) {
        return refuse_large_body(reader);
    }

    const char *expectation = net_request_header(request, "Expect");
    if (expectation != NULL && strcasecmp(expectation, "100-continue") != 0) {
        return refuse(reader, NET_HTTP_EXPECTATION_FAILED,
                      "The only Expect taken is 100-continue.");
    }
    reader->wants_continue = expectation != NULL && !reader->result.is_http_1_0;
    return 0;
}

static int on_head_end(http_parser *parser) {
    request_reader *reader = parser->data;

    reader->part = PART_BODY;
    if (parser->http_major != 1) {
        return refuse(reader, NET_HTTP_VERSION_NOT_SUPPORTED, "This server speaks HTTP/1.1.");
    }
    if (!split_head(reader)) {
        return refuse(reader, NET_HTTP_BAD_REQUEST, "The address is malformed.");
    }

    reader->result.is_http_1_0 = parser->http_minor == 0;
    reader->result.keep_alive = !reader->result.is_http_1_0 && http_should_keep_alive(parser);
    if (!reader->result.is_http_1_0 && count_headers(&reader->result.request, "Host") != 1) {
        return refuse(reader, NET_HTTP_BAD_REQUEST, "There must be one Host header.");
    }
    return check_body_headers(reader);
}

static int on_body(http_parser *parser, const char *bytes, size_t length) {
    request_reader *reader = parser->data;
    if (length > reader->body_bytes_max - reader->body.length) {
        return refuse_large_body(reader);
    }

    buffer_append(&reader->body, bytes, length);
    return 0;
}

static int on_end(http_parser *parser) {
    request_reader *reader = parser->data;

    reader->result.request.body = (slice){buffer_text(&reader->body), reader->body.length};
    reader->complete = true;
    http_parser_pause(parser, 1);
    return 0;
}

request_reader *request_reader_new(net_body_limit *limit, void *context) {
    request_reader *reader = memory_new(1, sizeof *reader);

    http_parser_init(&reader->parser, HTTP_REQUEST);
    reader->parser.data = reader;
    reader->limit = limit;
    reader->context = context;
    return reader;
}

void request_reader_free(request_reader *reader) {
    if (reader != NULL) {
        buffer_free(&reader->head);
        buffer_free(&reader->body);
        free(reader);
    }
}

request_progress request_read(request_reader *reader, slice *input) {
    static const http_parser_settings callbacks = {
        .on_url = on_target,
        .on_header_field = on_name,
        .on_header_value = on_value,
        .on_headers_complete = on_head_end,
        .on_body = on_body,
        .on_message_complete = on_end,
    };

    // To http-parser, no bytes would mean the end of the stream.
    if (input->length == 0) {
        return REQUEST_NEED_MORE;
    }

    size_t taken = http_parser_execute(&reader->parser, &callbacks, input->data, input->length);
    *input = (slice){input->data + taken, input->length - taken};
    if (reader->complete) {
        return REQUEST_COMPLETE;
    }

    if (HTTP_PARSER_ERRNO(&reader->parser) != HPE_OK) {
        if (reader->result.refusal.http_code == 0) {
            refuse(reader, NET_HTTP_BAD_REQUEST, "This is not well-formed HTTP/1.1.");
        }
        return REQUEST_REFUSED;
    }

    bool wants_continue = reader->wants_continue;
    reader->wants_continue = false;
    return wants_continue ? REQUEST_WANTS_CONTINUE : REQUEST_NEED_MORE;
}

request_result *request_reader_result(request_reader *reader) {
    return &reader->result;
}

bool request_line_is_http(slice line) {
    static const char version[] = " HTTP/";
    size_t ending_length = sizeof " HTTP/1.1" - 1;

    return line.length > ending_length && isupper((unsigned char)line.data[0]) &&
           memcmp(line.data + line.length - ending_length, version, sizeof version - 1) == 0;
}

const char *request_phrase(int http_code) {
    return http_status_str((enum http_status)http_code);
}

const char *net_request_header(const net_request *request, const char *name) {
    for (size_t i = 0; i < request->header_count; i++) {
        if (strcasecmp(request->headers[i].name, name) == 0) {
            return request->headers[i].value;
        }
    }
    return NULL;
}
