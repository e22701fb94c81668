#include <sys/resource.h>
#include <unistd.h>

#include "protocol/frame.h"
#include "tests/server/net/rig.h"

TestSuite(tcp, .fini = rig_end, .timeout = PATIENCE_S);

Test(tcp, takes_lines_however_they_are_cut) {
    rig_start((net_settings){0});
    peer *ann = peer_tcp();
    cr_expect_str_eq(last_guest()->peer.address, "127.0.0.1");
    cr_expect_not(last_guest()->peer.websocket);

    peer_send(ann, "one\r\n\n \r\ntwo\nth");
    peer_trickle(ann, slice_of("ree\r\n\r\nfour\n"));
    cr_expect_str_eq(peer_line(ann), "one");
    cr_expect_str_eq(peer_line(ann), "two");
    cr_expect_str_eq(peer_line(ann), "three");
    cr_expect_str_eq(peer_line(ann), "four");
    cr_expect_eq(last_guest()->messages, 4);
}

Test(tcp, takes_16_kib_and_refuses_more_without_waiting_for_a_newline) {
    rig_start((net_settings){0});
    peer *ann = peer_tcp();

    peer_send_bytes(ann, filler(FRAME_CLIENT_BYTES_MAX));
    peer_trickle(ann, slice_of("\r\n"));
    cr_expect_eq(strlen(peer_line(ann)), FRAME_CLIENT_BYTES_MAX);

    peer_send_bytes(ann, filler(FRAME_CLIENT_BYTES_MAX + 1));
    cr_expect_str_eq(peer_line(ann), "too_large");
    expect_clean_end(ann);
}

Test(tcp, delivers_the_farewell_to_a_peer_that_is_still_sending) {
    rig_start((net_settings){0});
    peer *ann = peer_tcp();

    peer_send_bytes(ann, filler(16 << 20));
    cr_expect_str_eq(peer_line(ann), "too_large");
    expect_clean_end(ann);
}

Test(tcp, writes_once_for_all_that_one_turn_sends) {
    rig_start((net_settings){0});
    peer *ann = peer_tcp();
    peer *bob = peer_tcp();

    for (int i = 0; i < 6; i++) {
        net_send(rig.guests[i % 2].connection, slice_of(i < 4 ? "result" : "prompt"));
    }
    cr_expect_eq(net_unsent_bytes(rig.guests[0].connection), 21);
    for (int i = 0; i < 6; i++) {
        cr_expect_str_eq(peer_line(i % 2 == 0 ? ann : bob), i < 4 ? "result" : "prompt");
    }
    cr_expect_eq(net_get_statistics(rig.hub).writes, 2);
}

Test(tcp, flushes_on_request_without_the_loop) {
    rig_start((net_settings){0});
    peer_tcp();

    net_send(last_guest()->connection, slice_of("now"));
    net_flush(last_guest()->connection);
    cr_expect_eq(net_unsent_bytes(last_guest()->connection), 0);
    cr_expect_eq(net_get_statistics(rig.hub).bytes_sent, 4);
}

Test(tcp, holds_messages_and_the_end_of_input_while_paused) {
    rig_start((net_settings){0});
    peer *ann = peer_tcp();

    peer_send(ann, "pause\nsecond\npau");
    cr_expect_str_eq(peer_line(ann), "pause");
    peer_trickle(ann, slice_of("se\nlast\n"));
    shutdown(ann->socket, SHUT_WR);
    rig_turn(0);
    cr_expect_eq(last_guest()->messages, 1);

    net_resume(last_guest()->connection);
    cr_expect_eq(last_guest()->messages, 1, "net_resume must not call back");
    cr_expect_str_eq(peer_line(ann), "second");
    cr_expect_str_eq(peer_line(ann), "pause");
    cr_expect_eq(last_guest()->trouble, NET_TROUBLE_NONE);

    net_resume(last_guest()->connection);
    cr_expect_str_eq(peer_line(ann), "last");
    cr_expect_str_eq(peer_line(ann), "ended");
    expect_clean_end(ann);
}

Test(tcp, stops_reading_from_a_paused_peer_that_floods) {
    rig_start((net_settings){0});
    peer *ann = peer_tcp();
    net_pause(last_guest()->connection);

    buffer line = {0};
    buffer_append(&line, filler(999).data, 999);
    buffer_append_byte(&line, '\n');
    size_t sent = 0;
    for (ssize_t result = 0; result >= 0 && sent<64 << 20; sent += result> 0 ? result : 0) {
        result = write(ann->socket, line.data + sent % 1000, 1000 - sent % 1000);
        rig_turn(0);
    }
    cr_expect_lt(net_get_statistics(rig.hub).bytes_received, 64 * 1024);

    net_resume(last_guest()->connection);
    WAIT_UNTIL(last_guest()->messages >= 100);
    buffer_free(&line);
}

static int send_until_slow(guest *slow) {
    char message[1024];
    int count = 0;

    for (; slow->trouble == NET_TROUBLE_NONE; count++) {
        (void)snprintf(message, sizeof message, "%01000d", count);
        net_send(slow->connection, slice_of(message));
        cr_assert_eq(slow->trouble, NET_TROUBLE_NONE, "net_send must not call back");
        if (count % 100 == 0) {
            cr_assert_leq(net_unsent_bytes(slow->connection), NET_UNSENT_BYTES_MAX + 1001);
            rig_turn(0);
        }
    }
    return count;
}

// libuv's write queue has no bound, and uv_try_write may write a part.
Test(tcp, cuts_off_a_slow_reader_with_no_gap_before_the_farewell) {
    rig_start((net_settings){0});
    peer *slow = peer_tcp();
    peer *other = peer_tcp();

    int sent = send_until_slow(&rig.guests[0]);
    peer_send(other, "fine\n");
    cr_expect_str_eq(peer_line(other), "fine");

    peer_drain(slow);
    const char *line = buffer_text(&slow->received);
    int count = 0;
    while (*line == '0' && strtol(line, NULL, 10) == count) {
        line += 1001;
        count++;
    }
    cr_expect_str_eq(line, "slow_reader\n");
    cr_expect(count > 1000 && count <= sent);
}

Test(tcp, a_backlog_counts_what_the_kernel_holds) {
    rig_start((net_settings){0});
    peer *slow = peer_tcp();
    net_connection *connection = last_guest()->connection;

    int sent = 0;
    for (; net_backlog_bytes(connection) < 16000; sent++) {
        net_send(connection, filler(1000));
        net_flush(connection);
    }
    cr_expect_eq(net_unsent_bytes(connection), 0);

    while (sent-- > 0) {
        peer_line(slow);
    }
    WAIT_UNTIL(net_backlog_bytes(connection) == 0);
}

// uv_shutdown would wait for ever; and the cancelled write calls back before the close does.
Test(tcp, gives_up_on_a_peer_that_never_reads_or_closes) {
    rig_start((net_settings){.linger_ms = 20});
    peer_tcp();
    peer_tcp();

    send_until_slow(&rig.guests[0]);
    net_close(rig.guests[1].connection, slice_of("bye"));
    WAIT_UNTIL(net_get_statistics(rig.hub).sockets == 0);
    cr_expect_eq(rig.guests[0].trouble, NET_TROUBLE_SLOW_READER);
}

Test(tcp, sends_one_message_that_is_larger_than_the_limit) {
    rig_start((net_settings){0});
    peer *ann = peer_tcp();

    net_send(last_guest()->connection, filler(3 << 20));
    cr_expect_eq(strlen(peer_line(ann)), 3 << 20);
    cr_expect_eq(last_guest()->trouble, NET_TROUBLE_NONE);
}

// The second write raises SIGPIPE, unless it is ignored.
Test(tcp, survives_writing_to_a_peer_that_has_gone) {
    rig_start((net_settings){0});
    peer_close(peer_tcp());

    for (int i = 0; i < 3; i++) {
        net_send(last_guest()->connection, slice_of("anyone?"));
        net_flush(last_guest()->connection);
    }
    cr_expect_not_null(last_guest()->connection, "closing must wait for the loop");
    WAIT_UNTIL(last_guest()->connection == NULL);
}

Test(tcp, points_an_http_client_at_the_web_port_and_ignores_its_body) {
    rig_start((net_settings){0});
    peer *browser = peer_tcp();

    peer_send(browser, "POST / HTTP/1.1\r\nHost: x\r\n\r\n{\"type\":\"login\"}\n");
    expect_response(browser, 400, strchr(rig.web, ':') + 1);
    expect_clean_end(browser);
    cr_expect_eq(last_guest()->messages, 0);
}

Test(tcp, refuses_beyond_the_limit_and_admits_when_there_is_room_again) {
    rig_start((net_settings){.connections_max = 2});
    peer *first = peer_tcp();
    peer_websocket("");

    peer *third = peer_tcp();
    peer_send(third, "login\n");
    cr_expect_str_eq(peer_line(third), "full");
    cr_expect_eq(last_guest()->messages, 0);

    peer *monitor = peer_dial(rig.http, "127.0.0.1");
    peer_send(monitor, "GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n");
    expect_response(monitor, 200, "/healthz");

    peer_close(first);
    WAIT_UNTIL(rig.guests[0].connection == NULL);
    peer *fourth = peer_tcp();
    peer_send(fourth, "in\n");
    cr_expect_str_eq(peer_line(fourth), "in");
    cr_expect_eq(net_get_statistics(rig.hub).refused, 1);
}

Test(tcp, limits_each_address_apart) {
    rig_start((net_settings){.connections_per_address_max = 1});
    peer_tcp();
    cr_expect_str_eq(peer_line(peer_tcp()), "full");

    peer *neighbour = peer_dial(rig.tcp, "127.0.0.2");
    peer_send(neighbour, "in\n");
    cr_expect_str_eq(peer_line(neighbour), "in");
    cr_expect_neq(rig.guests[0].peer.group, last_guest()->peer.group);
}

Test(tcp, tells_every_one_of_a_crowd_that_it_is_full_but_keeps_few_of_them) {
    rig_start((net_settings){.connections_max = 1});
    peer_tcp();

    for (int i = 0; i < 300; i++) {
        peer_dial(rig.tcp, "127.0.0.1");
        if (i % 100 == 0) {
            rig_turn(0);
        }
    }
    for (int i = 1; i <= 300; i++) {
        cr_assert_str_eq(peer_line(&rig.peers[i]), "full");
    }
    cr_expect_leq(net_get_statistics(rig.hub).sockets, 129);
}

Test(tcp, raises_the_file_limit_and_stays_below_it) {
    cr_assert_eq(setrlimit(RLIMIT_NOFILE, &(struct rlimit){100, 2000}), 0);
    rig_start((net_settings){.connections_max = 5000});

    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    cr_expect_eq(limit.rlim_cur, 2000);
    cr_expect_eq(net_get_statistics(rig.hub).connections_max, 2000 - 512);
}

Test(tcp, survives_running_out_of_descriptors) {
    cr_assert_eq(setrlimit(RLIMIT_NOFILE, &(struct rlimit){100, 100}), 0);
    rig_start((net_settings){0});
    peer *early = peer_tcp();
    peer *unlucky = peer_dial(rig.tcp, "127.0.0.1");

    int hoard[100];
    int count = 0;
    while ((hoard[count] = dup(early->socket)) >= 0) {
        count++;
    }
    peer_send(early, "still here\n");
    const char *echo = peer_line(early);
    while (count > 0) {
        close(hoard[--count]);
    }
    cr_expect_str_eq(echo, "still here");
    peer_send(unlucky, "in\n");
    cr_expect_str_eq(peer_line(unlucky), "in");
}

Test(tcp, names_a_taken_port_and_a_malformed_address) {
    rig_start((net_settings){0});
    char bound[NET_ADDRESS_SIZE];
    failure why;

    cr_expect_not(net_listen_tcp(rig.hub, rig.web, NULL, bound, &why));
    cr_expect(strstr(why.message, rig.web) && strstr(why.message, "address already in use"));

    const char *malformed[] = {"7400", "127.0.0.1", "127.0.0.1:65536", "::1:80", ":80", "a:-1"};
    for (size_t i = 0; i < COUNT_OF(malformed); i++) {
        cr_expect_not(net_listen_tcp(rig.hub, malformed[i], NULL, bound, &why));
        cr_expect_not_null(strstr(why.message, "HOST:PORT"), "%s", why.message);
    }
}

Test(tcp, delivers_what_is_queued_when_stopping) {
    rig_start((net_settings){0});
    peer *ann = peer_tcp();
    peer *bob = peer_websocket("");

    net_send(rig.guests[0].connection, slice_of("last"));
    net_stop(rig.hub);
    cr_expect_str_eq(peer_line(ann), "last");
    expect_clean_end(ann);
    expect_close_frame(bob, 1001);
}

static size_t idle_bytes_each(bool websocket) {
    enum {
        COUNT = 100
    };
    size_t before = 0;

    // The first few fill the buffers that all share.
    for (int i = -2; i <= COUNT; i++) {
        peer *player = websocket ? peer_websocket("") : peer_tcp();
        buffer message = {0};
        if (websocket) {
            frame_append(&message, 0x81, filler(10000));
        } else {
            buffer_format(&message, "%.10000s\n", filler(10000).data);
        }
        peer_trickle(player, (slice){message.data, 10});
        peer_send_bytes(player, (slice){message.data + 10, message.length - 10});
        cr_assert_eq(strlen(websocket ? peer_frame(player, 0x81) : peer_line(player)), 10000);

        buffer_free(&message);
        buffer_free(&player->received);
        buffer_free(&player->taken);
        before = i == 0 ? allocated_bytes() : before;
    }
    return (allocated_bytes() - before) / COUNT;
}

Test(tcp, keeps_under_600_bytes_for_an_idle_player) {
    rig_start((net_settings){0});

    for (int websocket = 0; websocket <= 1; websocket++) {
        size_t bytes = idle_bytes_each(websocket);
        cr_expect(bytes > 0 && bytes < 600, "%zu bytes each", bytes);
    }
}
