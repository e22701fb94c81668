// The least that a server could do: read a party's commands, and write what Turnstone once wrote.
//
// Usage: bench_floor TAPE. Each five connections, in the order of their arrival, are a party.

#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#include "base/file.h"
#include "base/json_read.h"
#include "base/memory.h"

enum {
    SEATS = 5,
    HEX = 16,
    BACKLOG = 4096,
    READ_BYTES = 64 << 10,
    TAPE_BYTES_MAX = 1 << 30,
};

typedef struct exchange {
    size_t requests;
    uv_buf_t replies[SEATS];
} exchange;

typedef struct party {
    uv_tcp_t sockets[SEATS];
    size_t seated;
    size_t position; // On the tape.
    size_t requests;
} party;

static exchange *tape;
static size_t tape_length;
static party *newest;

static void require(bool condition, const char *problem) {
    if (!condition) {
        (void)fprintf(stderr, "bench_floor: %s\n", problem);
        exit(EXIT_FAILURE);
    }
}

static uv_buf_t from_hex(const char *digits) {
    uv_buf_t bytes = {.len = strlen(digits) / 2};
    bytes.base = memory_new(bytes.len + 1, 1);
    for (size_t i = 0; i < bytes.len; i++) {
        bytes.base[i] = (char)strtol((char[]){digits[2 * i], digits[2 * i + 1], '\0'}, NULL, HEX);
    }
    return bytes;
}

static void load_tape(const char *path) {
    buffer text = {0};
    failure why;
    require(file_read(path, TAPE_BYTES_MAX, &text, &why), why.message);
    cJSON *entries = json_parse(buffer_slice(&text), JSON_DEPTH_MAX, &why);
    require(entries != NULL, why.message);

    tape = memory_new((size_t)cJSON_GetArraySize(entries), sizeof *tape);
    const cJSON *entry = NULL;
    cJSON_ArrayForEach (entry, entries) {
        exchange *next = &tape[tape_length++];
        for (int i = 0; i < SEATS; i++) {
            const cJSON *seat = cJSON_GetArrayItem(entry, i);
            next->requests += json_string_or(seat, "sent", "")[0] != '\0';
            next->replies[i] = from_hex(json_string_or(seat, "received", ""));
        }
    }
    cJSON_Delete(entries);
    buffer_free(&text);
}

static void lend_buffer(uv_handle_t *socket, size_t suggested, uv_buf_t *lent) {
    static char bytes[READ_BYTES];
    (void)socket;
    (void)suggested;
    *lent = uv_buf_init(bytes, sizeof bytes);
}

// A party has one request a player in flight, so a line's end can only be the last byte read.
static void on_read(uv_stream_t *socket, ssize_t count, const uv_buf_t *bytes) {
    party *self = socket->data;
    if (count < 0) {
        uv_read_stop(socket);
    }
    const exchange *due = &tape[self->position];
    if (count <= 0 || bytes->base[count - 1] != '\n' || ++self->requests < due->requests) {
        return;
    }

    for (size_t i = 0; i < SEATS; i++) {
        int written = uv_try_write((uv_stream_t *)&self->sockets[i], &due->replies[i], 1);
        require(written == (int)due->replies[i].len, "a socket did not take a whole reply");
    }
    self->requests = 0;
    self->position = (self->position + 1) % tape_length;
}

static void on_connection(uv_stream_t *listener, int status) {
    if (newest == NULL || newest->seated == SEATS) {
        newest = memory_new(1, sizeof *newest);
    }

    uv_tcp_t *socket = &newest->sockets[newest->seated++];
    uv_tcp_init(listener->loop, socket);
    socket->data = newest;
    require(status == 0 && uv_accept(listener, (uv_stream_t *)socket) == 0, "cannot accept");
    uv_tcp_nodelay(socket, 1);
    uv_read_start((uv_stream_t *)socket, lend_buffer, on_read);
}

int main(int argc, char **argv) {
    require(argc == 2, "usage: bench_floor TAPE");
    load_tape(argv[1]);

    uv_tcp_t listener;
    struct sockaddr_in address;
    uv_ip4_addr("127.0.0.1", 0, &address);
    uv_tcp_init(uv_default_loop(), &listener);
    uv_tcp_bind(&listener, (struct sockaddr *)&address, 0);
    require(uv_listen((uv_stream_t *)&listener, BACKLOG, on_connection) == 0, "cannot listen");

    uv_tcp_getsockname(&listener, (struct sockaddr *)&address, &(int){sizeof address});
    printf("ready tcp=127.0.0.1:%d\n", ntohs(address.sin_port));
    (void)fflush(stdout);
    return uv_run(uv_default_loop(), UV_RUN_DEFAULT);
}
