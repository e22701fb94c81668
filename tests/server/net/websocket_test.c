#include "protocol/frame.h"
#include "server/net/websocket.h"
#include "tests/server/net/rig.h"

#define BYTES(literal) ((slice){literal, sizeof(literal) - 1})
#define UPGRADE "Host: x\r\nUpgrade: websocket\r\nConnection: upgrade\r\n"
#define KEY "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n"
#define VERSION "Sec-WebSocket-Version: 13\r\n"

TestSuite(websocket, .fini = rig_end, .timeout = PATIENCE_S);

Test(websocket, carries_messages_of_every_length_form) {
    rig_start((net_settings){0});
    peer *ann = peer_websocket("");
    cr_expect(last_guest()->peer.websocket);

    size_t lengths[] = {0, 1, 125, 126, 4090, 4096, FRAME_CLIENT_BYTES_MAX};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        peer_send_frame(ann, 0x81, filler(lengths[i]));
        cr_expect_eq(strspn(peer_frame(ann, 0x81), "x"), lengths[i]);
    }
    for (size_t length = UINT16_MAX; length <= UINT16_MAX + 1; length++) {
        net_send(last_guest()->connection, filler(length));
        cr_expect_eq(strspn(peer_frame(ann, 0x81), "x"), length);
    }
}

Test(websocket, takes_frames_that_arrive_with_the_handshake) {
    rig_start((net_settings){0});
    peer *ann = peer_dial(rig.web, "127.0.0.1");

    peer_send_upgrade(ann, "");
    peer_send_frame(ann, 0x81, BYTES("early"));
    expect_response(ann, 101, "Upgrade");
    cr_expect_str_eq(peer_frame(ann, 0x81), "early");
}

Test(websocket, joins_fragments_around_a_ping_and_a_split_character) {
    rig_start((net_settings){0});
    peer *ann = peer_websocket("");
    peer *bob = peer_websocket("");

    buffer frames = {0};
    frame_append(&frames, 0x01, BYTES("caf\xc3"));
    frame_append(&frames, 0x89, BYTES("there?"));
    frame_append(&frames, 0x00, BYTES(""));
    frame_append(&frames, 0x80, BYTES("\xa9"));
    for (size_t i = 0; i < frames.length; i++) {
        peer_trickle(ann, (slice){frames.data + i, 1});
        peer_send_frame(bob, 0x81, BYTES("between"));
        cr_assert_str_eq(peer_frame(bob, 0x81), "between");
    }

    cr_expect_str_eq(peer_frame(ann, 0x8a), "there?");
    cr_expect_str_eq(peer_frame(ann, 0x81), "café");
    buffer_free(&frames);
}

Test(websocket, reports_the_answer_to_a_ping) {
    rig_start((net_settings){0});
    peer *ann = peer_websocket("");

    net_ping(last_guest()->connection);
    peer_frame(ann, 0x89);
    peer_send_frame(ann, 0x8a, BYTES(""));
    WAIT_UNTIL(last_guest()->alive == 1);
    cr_expect_eq(last_guest()->messages, 0);
}

Test(websocket, holds_frames_while_paused) {
    rig_start((net_settings){0});
    peer *ann = peer_websocket("");
    peer *bob = peer_websocket("");

    peer_send_frame(ann, 0x81, BYTES("pause"));
    peer_send_frame(ann, 0x81, BYTES("held"));
    cr_expect_str_eq(peer_frame(ann, 0x81), "pause");
    peer_send_frame(bob, 0x81, BYTES("mine"));
    cr_expect_str_eq(peer_frame(bob, 0x81), "mine");
    cr_expect_eq(rig.guests[0].messages, 1);

    net_resume(rig.guests[0].connection);
    cr_expect_str_eq(peer_frame(ann, 0x81), "held");
}

Test(websocket, closes_with_the_standard_code) {
    const struct {
        int first;
        slice payload;
        int code;
    } cases[] = {
        {0x88, BYTES(""), 1000},
        {0x88, BYTES("\x03\xe9going"), 1001},
        {0x88, BYTES("\x03\xf4"), 1012}, // wslay's own event layer would answer 1002.
        {0x88, BYTES("\x0f\xa1"), 4001},
        {0x88, BYTES("\x03"), 1002},
        {0x88, BYTES("\x03\xed"), 1002},
        {0x88, BYTES("\x03\xe8\xff"), 1007},
        {0x81, BYTES("\xed\xa0\x80"), 1007},
        {0x82, BYTES("{}"), 1003},
        {0xc1, BYTES("{}"), 1002},
        {0x83, BYTES(""), 1002},
        {0x80, BYTES("{}"), 1002},
        {0x09, BYTES(""), 1002},
        {0x89, filler(126), 1002},
    };
    rig_start((net_settings){0});

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        peer *ann = peer_websocket("");
        peer_send_frame(ann, cases[i].first, cases[i].payload);
        expect_close_frame(ann, cases[i].code);
        cr_expect(last_guest()->connection == NULL && last_guest()->messages == 0);
    }
}

Test(websocket, refuses_malformed_frames) {
    const slice cases[] = {
        BYTES("\x81\x02{}"),                          // Not masked.
        BYTES("\x81\xfe\x00\x02\0\0\0\0{}"),          // A length written the long way.
        BYTES("\x81\xff\x80\0\0\0\0\0\0\0\0\0\0\0x"), // A negative length.
        BYTES("\x01\x81\0\0\0\0{\x81\x81\0\0\0\0}"),  // A message inside another.
    };
    rig_start((net_settings){0});

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        peer *ann = peer_websocket("");
        peer_send_bytes(ann, cases[i]);
        expect_close_frame(ann, 1002);
    }
}

static void expect_too_large(peer *sender) {
    cr_expect_str_eq(peer_frame(sender, 0x81), "too_large");
    expect_close_frame(sender, 1009);
}

Test(websocket, refuses_too_many_bytes_or_fragments) {
    rig_start((net_settings){0});

    peer *huge = peer_websocket("");
    peer_send_bytes(huge, BYTES("\x81\xff\x7f\0\0\0\0\0\0\0\0\0\0\0x"));
    expect_too_large(huge);

    peer *halves = peer_websocket("");
    peer_send_frame(halves, 0x01, filler(FRAME_CLIENT_BYTES_MAX));
    peer_send_frame(halves, 0x80, filler(1));
    expect_too_large(halves);

    peer *crumbs = peer_websocket("");
    for (int i = 0; i <= WEBSOCKET_FRAGMENTS_MAX; i++) {
        peer_send_frame(crumbs, i == 0 ? 0x01 : 0x00, BYTES(""));
    }
    expect_too_large(crumbs);
}

Test(websocket, refuses_bad_handshakes) {
    const struct {
        const char *request;
        int status;
        const char *part;
    } cases[] = {
        {"GET /ws HTTP/1.1\r\nHost: x\r\n\r\n", 426, "Upgrade: websocket"},
        {"GET /ws HTTP/1.0\r\n" UPGRADE KEY VERSION "\r\n", 426, "HTTP/1.1"},
        {"POST /ws HTTP/1.1\r\n" UPGRADE KEY VERSION "\r\n", 405, "Allow: GET"},
        {"GET /ws HTTP/1.1\r\n" UPGRADE KEY "Sec-WebSocket-Version: 8\r\n\r\n", 426, VERSION},
        {"GET /ws HTTP/1.1\r\n" UPGRADE VERSION "\r\n", 400, "Sec-WebSocket-Key"},
        {"GET /ws HTTP/1.1\r\n" UPGRADE VERSION "Sec-WebSocket-Key: abc=\r\n\r\n", 400, "base64"},
        {"GET /other HTTP/1.1\r\n" UPGRADE KEY VERSION "\r\n", 404, "not_found"},
    };
    rig_start((net_settings){0});

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        peer *ann = peer_dial(rig.web, "127.0.0.1");
        peer_send(ann, cases[i].request);
        expect_response(ann, cases[i].status, cases[i].part);
    }
    cr_expect_eq(rig.guest_count, 0);
}

Test(websocket, allows_its_own_origin_and_those_listed) {
    rig_start((net_settings){
        .origins = "https://cdn.example, https://beta.example:8443, https://old.example:443"});
    peer_websocket("Origin: https://game.example\r\n");
    peer_websocket("Origin: https://BETA.example:8443\r\n");
    peer_websocket("Origin: https://game.example:443\r\n");
    peer_websocket("Origin: http://game.example:80\r\n");
    peer_websocket("Origin: wss://game.example:443\r\n");
    peer_websocket("Origin: https://cdn.example:443\r\n");
    peer_websocket("Origin: https://old.example\r\n");
    peer_websocket("Origin: weapp://wechat-game-runtime\r\n");

    const char *foreign[] = {"Origin: https://other.example\r\n",
                             "Origin: null\r\n",
                             "Origin: http://game.example:443\r\n",
                             "Origin: https://wechat-game-runtime\r\n",
                             "Origin: https://game.example:444\r\n",
                             "Origin: http://cdn.example\r\n",
                             "Origin: https://cdn.example.other.example\r\n",
                             "Origin:\r\n"};
    for (size_t i = 0; i < COUNT_OF(foreign); i++) {
        peer *page = peer_dial(rig.web, "127.0.0.1");
        peer_send_upgrade(page, foreign[i]);
        expect_response(page, 403, "--origins");
    }
}

Test(websocket, allows_any_origin_when_told_to) {
    rig_start((net_settings){.origins = "*"});
    peer_websocket("Origin: https://other.example\r\n");
    cr_expect_eq(rig.guest_count, 1);
}

Test(websocket, counts_by_the_address_that_a_trusted_proxy_forwards) {
    rig_start((net_settings){.trusted_proxies = "127.0.0.0/31, 10.0.0.0/8",
                             .connections_per_address_max = 1});

    peer_websocket("X-Forwarded-For: 192.0.2.99, 192.0.2.1:5000\r\nX-Forwarded-For: 10.1.1.1\r\n");
    cr_expect_str_eq(last_guest()->peer.address, "192.0.2.1");
    peer_websocket("X-Forwarded-For: 2001:db8:0:1::1\r\n");
    peer_websocket("X-Forwarded-For: [2001:db8:0:2::1]:80\r\n");
    cr_expect_eq(net_get_statistics(rig.hub).refused, 0);

    peer *same_network = peer_websocket("X-Forwarded-For: 2001:db8:0:1::2\r\n");
    cr_expect_str_eq(peer_frame(same_network, 0x81), "full");
    expect_close_frame(same_network, 1008);

    peer *stranger = peer_dial(rig.web, "127.0.0.2");
    peer_send_upgrade(stranger, "X-Forwarded-For: 192.0.2.7\r\n");
    expect_response(stranger, 101, "");
    cr_expect_str_eq(last_guest()->peer.address, "127.0.0.2");
}

Test(websocket, names_a_malformed_origin_or_proxy) {
    failure why;

    cr_expect_null(net_new(NULL, &(net_settings){.origins = "https://a.example/"}, &why));
    cr_expect_not_null(strstr(why.message, "\"https://a.example/\""));
    cr_expect_null(net_new(NULL, &(net_settings){.origins = "a.example"}, &why));
    cr_expect_null(net_new(NULL, &(net_settings){.trusted_proxies = "::1,10.0.0.0/33"}, &why));
    cr_expect_not_null(strstr(why.message, "\"10.0.0.0/33\""));
}
