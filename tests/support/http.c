#include "tests/support/http.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#define HEAD_END "\r\n\r\n"

static void append_headers_and_body(buffer *out, http_request request) {
    const char *body = request.body != NULL ? request.body : "";

    if (request.token != NULL) {
        buffer_format(out, "Authorization: Bearer %s\r\n", request.token);
    }
    buffer_format(out, "%sHost: localhost\r\nConnection: close\r\nContent-Length: %zu" HEAD_END,
                  request.headers != NULL ? request.headers : "", strlen(body));
    for (; *body != '\0'; body++) {
        buffer_append_byte(out, (char)(*body == '\'' ? '"' : *body));
    }
}

static http_answer parse_answer(server *self, const char *received) {
    char *head = arena_string(&self->pool, received);
    char *end = strstr(head, HEAD_END);
    cr_assert_not_null(end, "this is no HTTP response: \"%s\"", received);
    *end = '\0';

    const char *text = end + strlen(HEAD_END);
    failure not_json;
    cJSON *json = json_parse(slice_of(text), JSON_DEPTH_MAX, &not_json);
    if (self->answers == NULL) {
        self->answers = cJSON_CreateArray();
    }
    cJSON_AddItemToArray(self->answers, json);
    return (http_answer){(int)strtol(head + strlen("HTTP/1.1"), NULL, 10), head, text, json};
}

static VPRINTF_LIKE(3) int send_request(const server *self, http_request request, const char *path,
                                        va_list arguments) {
    buffer bytes = {0};
    buffer_format(&bytes, "%s ", request.method != NULL ? request.method : "GET");
    buffer_vformat(&bytes, path, arguments);
    buffer_append_text(&bytes, " HTTP/1.1\r\n");
    append_headers_and_body(&bytes, request);

    // A server that answers before it has read everything is noticed on reading.
    int connected = loopback_connect(self->admin_port);
    (void)send(connected, bytes.data, bytes.length, MSG_NOSIGNAL);
    buffer_free(&bytes);
    return connected;
}

int http_begin(const server *self, http_request request, const char *path, ...) {
    va_list arguments;
    va_start(arguments, path);
    int connected = send_request(self, request, path, arguments);
    va_end(arguments);
    return connected;
}

http_answer http_finish(server *self, int connected) {
    buffer bytes = {0};
    while (read_more(connected, &bytes)) {
    }
    close(connected);

    http_answer answer = parse_answer(self, buffer_text(&bytes));
    buffer_free(&bytes);
    return answer;
}

http_answer http_ask(server *self, http_request request, const char *path, ...) {
    va_list arguments;
    va_start(arguments, path);
    int connected = send_request(self, request, path, arguments);
    va_end(arguments);
    return http_finish(self, connected);
}

const cJSON *http_expect(int status, http_answer answer) {
    cr_assert_eq(answer.status, status, "expected %d, but got %d: %s", status, answer.status,
                 answer.text);
    return answer.json;
}

double http_metric(server *self, const char *sample) {
    const char *metrics = http_ask(self, (http_request){0}, "/metrics").text;
    char *start = memory_format("\n%s ", sample);
    const char *line = strstr(metrics, start);
    cr_assert_not_null(line, "there is no %s in:\n%s", sample, metrics);

    double value = strtod(line + strlen(start), NULL);
    free(start);
    return value;
}
