// Any bytes give well-formed requests or a refusal, and whatever reads a request next (the
// WebSocket handshake, forwarded addresses, the query, the workbench's guard) copes with it.
#include "server/net/address.h"
#include "server/net/upgrade.h"
#include "server/workbench/guard.h"
#include "tests/fuzz/fuzz.h"

enum {
    BODY_BYTES_MAX = 256,
};

// A call needs at least what the page's own files do. No header can hold this token.
static void check_guards(const net_request *head) {
    secret token = {(char[]){"\n"}, 1};
    const guard on_loopback = {0};
    const guard with_token = {.tokens = {&token, 1}};
    FUZZ_REQUIRE(guard_judge_visit(&on_loopback, head) == NULL ||
                 guard_judge_call(&on_loopback, head) != NULL);
    FUZZ_REQUIRE(guard_judge_call(&with_token, head) != NULL);
}

static void check_request(const request_result *result) {
    const net_request *request = &result->request;
    FUZZ_REQUIRE(request->path[0] == '/' || request->path[0] == '*');
    FUZZ_REQUIRE(request->body.length <= BODY_BYTES_MAX);
    FUZZ_REQUIRE(request->header_count <= NET_HEADERS_MAX);
    for (size_t i = 0; i < request->header_count; i++) {
        FUZZ_REQUIRE(strpbrk(request->headers[i].name, " :\r\n") == NULL);
        FUZZ_REQUIRE(strpbrk(request->headers[i].value, "\r\n") == NULL);
    }

    buffer out = {0};
    net_percent_decode(&out, slice_of(request->path));
    net_request_parameter(request, "after", &out);
    FUZZ_REQUIRE(strlen(buffer_text(&out)) == out.length);
    if (upgrade_check(result, "https://a.example") == NULL) {
        upgrade_write_acceptance(&out, request);
    }
    buffer_free(&out);

    ip_range loopback = {IN6ADDR_LOOPBACK_INIT, 127};
    ip_address stranger = {.s6_addr = {0x20, 0x01}};
    ip_address client = ip_of_client(request, stranger, &(ip_ranges){&loopback, 1});
    FUZZ_REQUIRE(ip_group(client) == ip_group(stranger));
    ip_of_client(request, loopback.first, &(ip_ranges){&loopback, 1});
}

static size_t limit_body(void *context, const net_request *head) {
    (void)context;
    check_guards(head);
    return BODY_BYTES_MAX;
}

static void read_all(slice bytes, size_t piece_size) {
    request_reader *reader = request_reader_new(limit_body, NULL);
    request_progress http_code = REQUEST_NEED_MORE;

    while (bytes.length > 0 && http_code != REQUEST_REFUSED) {
        size_t offered = bytes.length < piece_size ? bytes.length : piece_size;
        slice input = {bytes.data, offered};

        http_code = request_read(reader, &input);
        bytes = (slice){input.data, bytes.length - (offered - input.length)};
        if (http_code == REQUEST_COMPLETE) {
            check_request(request_reader_result(reader));
            request_reader_free(reader);
            reader = request_reader_new(limit_body, NULL);
        } else if (http_code == REQUEST_REFUSED) {
            FUZZ_REQUIRE(request_reader_result(reader)->refusal.http_code >= NET_HTTP_BAD_REQUEST);
        } else {
            FUZZ_REQUIRE(input.length == 0);
        }
    }
    request_reader_free(reader);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    slice bytes = {(const char *)data, size};

    read_all(bytes, size);
    read_all(bytes, 1 + size % 7);
    return 0;
}
