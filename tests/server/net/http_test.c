#include "tests/server/net/rig.h"

#define HOST " HTTP/1.1\r\nHost: x\r\n"

TestSuite(http, .fini = rig_end, .timeout = PATIENCE_S);

static peer *ask(const char *address, const char *request) {
    peer *client = peer_dial(address, "127.0.0.1");

    peer_send(client, request);
    return client;
}

static void answer_later(const char *body) {
    net_respond(rig.later, &(net_response){201, "text/plain", NULL, slice_of(body)});
}

Test(http, keeps_a_connection_alive_through_plain_and_chunked_bodies) {
    rig_start((net_settings){0});

    peer *client = ask(rig.http, "POST /a" HOST "Content-Length: 3\r\n\r\none");
    expect_response(client, 200, "POST /a one");
    peer_trickle(client, slice_of("PUT /b" HOST "Empty:\r\nTransfer-Encoding: chunked\r\n\r\n"
                                  "1\r\nt\r\n2;x=y\r\nwo\r\n0\r\nTrailer: z\r\n\r\n"));
    expect_response(client, 200, "PUT /b two");
    peer_send(client, "GET http://x/c?a=1&say=a+b%26%zz%00" HOST "Connection: close\r\n\r\n");
    expect_response(client, 200, "GET /c a b&%zz%00");
    expect_clean_end(client);
}

Test(http, answers_pipelined_requests_in_order_even_after_the_client_has_finished) {
    rig_start((net_settings){0});

    peer *client = ask(rig.http, "GET /1" HOST "\r\nGET /later" HOST "\r\nGET /3" HOST "\r\n");
    shutdown(client->socket, SHUT_WR);
    expect_response(client, 200, "GET /1");
    cr_expect_eq(rig.requests, 2);

    answer_later("second");
    answer_later("twice");
    expect_response(client, 201, "second");
    expect_response(client, 200, "GET /3");
    expect_clean_end(client);
}

Test(http, ignores_an_answer_that_comes_too_late) {
    rig_start((net_settings){.keep_alive_ms = 20});

    peer *client = ask(rig.http, "GET /later" HOST "\r\n");
    expect_response(client, 503, "unavailable");
    answer_later("late");
    expect_clean_end(client);
    peer_close(client);
    WAIT_UNTIL(net_get_statistics(rig.hub).sockets == 0);
    answer_later("later still");
}

Test(http, asks_for_a_body_only_if_it_would_take_it) {
    rig_start((net_settings){0});

    peer *client = ask(rig.http, "POST /" HOST "Expect: 100-continue\r\nContent-Length: 2\r\n\r\n");
    expect_response(client, 100, "Continue");
    peer_send(client, "ok");
    expect_response(client, 200, "POST / ok");

    peer_send(client, "POST /" HOST "Expect: 100-continue\r\nContent-Length: 1048577\r\n\r\n");
    expect_response(client, 413, "1 MiB");
}

Test(http, refuses_malformed_and_ambiguous_requests) {
    const struct {
        const char *request;
        int status;
    } cases[] = {
        {"{\"type\":\"ping\"}\n", 400},
        {"GET / HTTP/1.1\r\n\r\n", 400},
        {"GET /" HOST "Host: y\r\n\r\n", 400},
        {"GET / HTTP/2.0\r\n\r\n", 505},
        {"POST /" HOST "Content-Length: 1\r\nContent-Length: 2\r\n\r\nab", 400},
        {"POST /" HOST "Content-Length: 5\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n", 400},
        {"POST /" HOST "Transfer-Encoding : chunked\r\n\r\n0\r\n\r\n", 400},
        {"POST /" HOST "Transfer-Encoding: gzip, chunked\r\n\r\n0\r\n\r\n", 501},
        {"POST /" HOST "Transfer-Encoding: chunked\r\n\r\nzz\r\n", 400},
        {"POST /" HOST "Expect: miracles\r\n\r\n", 417},
    };
    rig_start((net_settings){0});

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        peer *client = ask(rig.http, cases[i].request);
        expect_response(client, cases[i].status, "\"code\":\"bad_request\"");
        expect_clean_end(client);
    }
    cr_expect_eq(rig.requests, 0);
}

Test(http, cuts_huge_requests) {
    rig_start((net_settings){0});

    peer *long_target = ask(rig.http, "GET /");
    peer_send_bytes(long_target, filler(NET_HEAD_BYTES_MAX));
    expect_response(long_target, 414, "too_large");

    peer *long_header = ask(rig.http, "GET /" HOST "Cookie: ");
    peer_send_bytes(long_header, filler(NET_HEAD_BYTES_MAX));
    expect_response(long_header, 431, "too_large");

    peer *many_headers = ask(rig.http, "GET /" HOST);
    for (int i = 0; i < NET_HEADERS_MAX; i++) {
        peer_send(many_headers, "A: b\r\n");
    }
    expect_response(many_headers, 431, "too_large");

    peer *chunks = ask(rig.http, "POST /" HOST "Transfer-Encoding: chunked\r\n\r\n200000\r\n");
    peer_send_bytes(chunks, filler(0x200000));
    expect_response(chunks, 413, "too_large");
    expect_response(ask(rig.web, "POST /" HOST "Content-Length: 1\r\n\r\nx"), 413, "too_large");
}

Test(http, cuts_slow_requests_and_silent_connections) {
    rig_start((net_settings){.request_timeout_ms = 20, .keep_alive_ms = 30});

    peer *slow = ask(rig.web, "GET /ws" HOST);
    peer *silent = ask(rig.http, "");
    peer *finished = ask(rig.http, "GET /" HOST "\r\n");
    expect_response(slow, 408, "timeout");
    expect_clean_end(silent);
    expect_response(finished, 200, "GET /");
    expect_clean_end(finished);
}

Test(http, makes_a_client_wait_that_asks_without_reading) {
    rig_start((net_settings){0});
    peer *client = ask(rig.http, "");

    for (int i = 0; i < 20; i++) {
        peer_send(client, "GET /large" HOST "\r\n");
    }
    for (int i = 0; i < 50; i++) {
        rig_turn(i);
    }
    cr_expect_lt(rig.requests, 20);

    for (int i = 0; i < 20; i++) {
        expect_response(client, 200, "GET /large");
    }
}

Test(http, tells_the_handler_of_a_connection_beyond_its_own_limit) {
    rig_start((net_settings){0});

    for (int i = 0; i < NET_HTTP_CONNECTIONS_MAX; i++) {
        ask(rig.http, "");
        rig_turn(0);
    }
    peer *late = ask(rig.http, "GET /" HOST "\r\n");
    expect_response(late, 200, "over the limit: GET /");
    expect_clean_end(late);
    peer_tcp();
    cr_expect_eq(net_get_statistics(rig.hub).refused, 1);
}

Test(http, idle_connections_leave_room_for_newcomers) {
    rig_start((net_settings){0});

    for (int i = 0; i < NET_HTTP_KEPT_ALIVE_MAX; i++) {
        peer *kept = ask(rig.http, "GET /" HOST "\r\n");
        cr_assert_null(strstr(peer_response(kept), "Connection: close"));
    }
    for (int i = NET_HTTP_KEPT_ALIVE_MAX; i <= NET_HTTP_CONNECTIONS_MAX; i++) {
        peer *passing = ask(rig.http, "GET /" HOST "\r\n");
        expect_response(passing, 200, "Connection: close");
        expect_clean_end(passing);
        peer_close(passing);
    }
    cr_expect_eq(net_get_statistics(rig.hub).refused, 0);
}

Test(http, serves_files_with_types_tags_and_a_strict_policy) {
    rig_start((net_settings){0});

    peer *browser = ask(rig.web, "GET /?from=mail" HOST "\r\n");
    expect_response(browser, 200, "Content-Type: text/html; charset=utf-8\r\n");
    const char *response = browser->taken.data;
    cr_expect_not_null(strstr(response, "Content-Security-Policy: default-src 'none'; "));
    cr_expect_null(strstr(response, "unsafe"));
    cr_expect_not_null(strstr(response, "\r\n\r\n<p>hi"));

    char again[200];
    (void)snprintf(again, sizeof again,
                   "GET /index.html" HOST "If-None-Match: \"a\", W/%.18s\r\n\r\n",
                   strstr(response, "ETag: ") + strlen("ETag: "));
    peer_send(browser, again);
    expect_response(browser, 304, "ETag");

    peer_send(browser, "HEAD /" HOST "\r\nGET /sdk/a%20b.js" HOST "\r\n");
    cr_expect_not_null(strstr(peer_head(browser), "Content-Length: 5\r\n"));
    expect_response(browser, 200, "text/javascript");

    peer_send(browser, "GET /sdk/../index.html" HOST "\r\nDELETE /" HOST "\r\n");
    expect_response(browser, 404, "not_found");
    expect_response(browser, 405, "Allow: GET, HEAD");
}

Test(http, knows_loopback_addresses) {
    cr_expect(net_address_is_loopback("127.0.0.1:7402"));
    cr_expect(net_address_is_loopback("127.9.9.9:0"));
    cr_expect(net_address_is_loopback("[::1]:7402"));
    cr_expect_not(net_address_is_loopback("0.0.0.0:7402"));
    cr_expect_not(net_address_is_loopback("[::]:7402"));
    cr_expect_not(net_address_is_loopback("192.0.2.1:7402"));
}
