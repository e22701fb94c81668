// The three listeners as flags set them up. tests/server/net has the protocols' details.
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "server/shell/ports.h"
#include "tests/server/admin/fixture.h"

#define LOGIN "{\"type\":\"login\",\"id\":1,\"protocol\":1,\"name\":\"Ann\"}"
#define LOGOUT "{\"type\":\"logout\"}"
#define WELCOME "{\"type\":\"ok\",\"id\":1,\"player\":"
#define UPGRADE                                                                                    \
    "GET /ws HTTP/1.1\r\nHost: game.example\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"      \
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n"

SUITE(ports);

static const char *certificate;
static const char *key;

// With this mask no byte of a frame is zero.
static void append_frame(buffer *out, const char *text) {
    buffer_format(out, "\x81%c\x80\x80\x80\x80", 0x80 | (int)strlen(text));
    for (; *text != '\0'; text++) {
        buffer_append_byte(out, (char)(*text ^ 0x80));
    }
}

static bool holds(const buffer *bytes, const char *part) {
    return bytes->length > 0 && memmem(bytes->data, bytes->length, part, strlen(part)) != NULL;
}

// Tries to log in over WebSocket, expects this in what comes back, and returns the socket.
static int expect_over_websocket(const char *headers, const char *part) {
    buffer bytes = {0};
    buffer_format(&bytes, UPGRADE "%s\r\n", headers);
    append_frame(&bytes, LOGIN);
    int connected = loopback_connect(game.web_port);
    cr_assert_eq(send(connected, bytes.data, bytes.length, 0), (ssize_t)bytes.length);

    bytes.length = 0;
    while (!holds(&bytes, part)) {
        cr_assert(read_more(connected, &bytes), "no %s in %s", part, buffer_text(&bytes));
    }
    buffer_free(&bytes);
    return connected;
}

static void write_certificate(const char *subject) {
    certificate = server_write(&game, "cert.pem", "");
    key = server_write(&game, "key.pem", "");
    program_result made = command_run(
        "openssl",
        ARGUMENTS("req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                  "-days", "2", "-subj", subject, "-out", certificate, "-keyout", key),
        NULL);
    cr_assert_eq(made.status, 0, "%s", made.errors.data);
    program_result_free(&made);
}

// The input must make the server close the connection.
static void expect_over_tls(int port, const char *subject, const char *input, const char *part) {
    char *address = memory_format("127.0.0.1:%d", port);
    program_result talk =
        command_run("openssl", ARGUMENTS("s_client", "-quiet", "-connect", address), input);

    expect_part(talk.errors.data, subject);
    cr_expect(holds(&talk.output, part), "no %s in %s", part, talk.output.data);
    program_result_free(&talk);
    free(address);
}

Test(ports, a_websocket_opens_for_the_page_listed_origins_and_programs) {
    start_game(ARGUMENTS("--origins", "https://portal.example"));

    close(expect_over_websocket("", WELCOME));
    close(expect_over_websocket("Origin: https://game.example\r\n", WELCOME));
    close(expect_over_websocket("Origin: https://portal.example\r\n", WELCOME));
    close(expect_over_websocket("Origin: https://other.example\r\n", "HTTP/1.1 403"));
    cr_expect_eq(http_metric(&game, "turnstone_logins_total"), 3);
}

Test(ports, behind_a_trusted_proxy_limits_count_by_the_forwarded_address) {
    start_game(ARGUMENTS("--rate-limit", "20", "--max-connections-per-address", "1",
                         "--trusted-proxies", "127.0.0.1"));

    int ann = expect_over_websocket("X-Forwarded-For: 192.0.2.1\r\n", WELCOME);
    int bob = expect_over_websocket("X-Forwarded-For: 192.0.2.2\r\n", WELCOME);
    close(expect_over_websocket("X-Forwarded-For: 192.0.2.1\r\n", "\"full\""));
    cr_expect_eq(http_metric(&game, "turnstone_players_online"), 2);
    close(ann);
    close(bob);
}

Test(ports, anyone_elses_forwarded_address_is_ignored) {
    start_game(ARGUMENTS("--rate-limit", "20", "--max-connections-per-address", "1"));

    int ann = expect_over_websocket("X-Forwarded-For: 192.0.2.1\r\n", WELCOME);
    close(expect_over_websocket("X-Forwarded-For: 192.0.2.2\r\n", "\"full\""));
    close(ann);
}

Test(ports, openssl_logs_in_on_both_ports_and_sees_a_renewed_certificate) {
    write_certificate("/CN=first");
    start_game(ARGUMENTS("--tls-cert", certificate, "--tls-key", key));
    expect_over_tls(game.tcp_port, "first", LOGIN "\n" LOGOUT "\n", WELCOME);
    cr_expect_gt(http_metric(&game, "turnstone_certificate_expiry_timestamp_seconds"),
                 http_metric(&game, "turnstone_start_time_seconds") + 24 * 60 * 60);

    write_certificate("/CN=second");
    kill(game.pid, SIGHUP);
    server_await_log(&game, "reloaded the certificate");
    server_write(&game, "cert.pem", "half a certificate");
    kill(game.pid, SIGHUP);
    server_await_log(&game, "keeping the old certificate");

    buffer input = {0};
    buffer_append_text(&input, UPGRADE "\r\n");
    append_frame(&input, LOGIN);
    append_frame(&input, LOGOUT);
    expect_over_tls(game.web_port, "second", buffer_text(&input), WELCOME);
    buffer_free(&input);
}

// The tests listen only on loopback, so this goes no further than the check.
Test(ports, off_loopback_the_admin_port_needs_a_certificate_or_an_excuse) {
    ports_settings settings = {.listen = "127.0.0.1:0", .web = "off", .admin = "0.0.0.0:7402"};
    failure why;
    cr_expect_not(ports_check(&settings, &why));
    cr_expect(ports_admin_uses_tls(&settings));
    expect_part(why.message, "--admin-insecure");

    settings.admin_insecure = true;
    cr_expect(ports_check(&settings, &why));
    cr_expect_not(ports_admin_uses_tls(&settings));
}

Test(ports, the_web_and_admin_ports_can_be_left_closed) {
    server_start(&game, ARGUMENTS("--web", "off", "--admin", "off"));

    cr_expect_eq(game.web_port + game.admin_port, 0);
    server_login(&game, "Ann");
}

Test(ports, a_bad_setting_stops_the_start_with_one_line) {
    const char *junk = server_write(&game, "junk", "no PEM");
    const struct {
        const char *const *flags;
        int status;
        const char *part;
    } cases[] = {
        {ARGUMENTS("--web", "7401"), 2, "--web"},
        {ARGUMENTS("--admin", "0.0.0.0:0"), 2, "--admin-insecure"},
        {ARGUMENTS("--origins", "game.example"), 2, "game.example"},
        {ARGUMENTS("--trusted-proxies", "10.0.0.0/33"), 2, "10.0.0.0/33"},
        {ARGUMENTS("--tls-cert", junk), 2, "--tls-key"},
        {ARGUMENTS("--tls-cert", junk, "--tls-key", junk), 1, junk},
        {ARGUMENTS("--backend-token-file", "/no/such/file"), 1, "/no/such/file"},
        {ARGUMENTS("--content", "/no/such/folder"), 1, "/no/such/folder"},
        {ARGUMENTS("--log-format", "xml"), 2, "json"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *arguments[8] = {"serve", "--data", game.data};
        for (size_t j = 0; cases[i].flags[j] != NULL; j++) {
            arguments[3 + j] = cases[i].flags[j];
        }

        program_result result = program_run(arguments, NULL);
        const char *errors = result.errors.data;
        cr_expect_eq(result.status, cases[i].status, "%d for %s", result.status, errors);
        cr_expect_eq(strchr(errors, '\n'), errors + result.errors.length - 1, "%s", errors);
        cr_expect_eq(result.output.length, 0);
        expect_part(errors, cases[i].part);
        program_result_free(&result);
    }
}
