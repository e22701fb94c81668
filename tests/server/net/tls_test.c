#include <openssl/err.h>
#include <openssl/pem.h>
#include <unistd.h>

#include "tests/server/net/rig.h"

static char folder[] = "/tmp/turnstone-tls-XXXXXX";
static char certificate_path[64];
static char key_path[64];

static void write_key(EVP_PKEY *key, const EVP_CIPHER *cipher) {
    BIO *file = BIO_new_file(key_path, "w");

    cr_assert(PEM_write_bio_PrivateKey(file, key, cipher, (const unsigned char *)"secret", 6, NULL,
                                       NULL));
    BIO_free(file);
}

static void write_certificate(long serial) {
    EVP_PKEY *key = EVP_EC_gen("P-256");
    X509 *certificate = X509_new();
    ASN1_INTEGER_set(X509_get_serialNumber(certificate), serial);
    X509_gmtime_adj(X509_getm_notBefore(certificate), 0);
    X509_gmtime_adj(X509_getm_notAfter(certificate), 3600);
    X509_set_pubkey(certificate, key);
    cr_assert(X509_sign(certificate, key, EVP_sha256()));

    BIO *file = BIO_new_file(certificate_path, "w");
    cr_assert(PEM_write_bio_X509(file, certificate));
    write_key(key, NULL);
    BIO_free(file);
    X509_free(certificate);
    EVP_PKEY_free(key);
}

static void load_certificate(void) {
    failure why;

    cr_assert_not_null(mkdtemp(folder));
    (void)snprintf(certificate_path, sizeof certificate_path, "%s/cert.pem", folder);
    (void)snprintf(key_path, sizeof key_path, "%s/key.pem", folder);
    write_certificate(1);
    rig.tls = net_tls_new(certificate_path, key_path, &why);
    cr_assert_not_null(rig.tls, "%s", why.message);
}

static void clean_up(void) {
    rig_end();
    unlink(certificate_path);
    unlink(key_path);
    rmdir(folder);
}

static long serial_seen_by(const peer *client) {
    return ASN1_INTEGER_get(X509_get_serialNumber(SSL_get0_peer_certificate(client->ssl)));
}

TestSuite(tls, .init = load_certificate, .fini = clean_up, .timeout = PATIENCE_S);

Test(tls, carries_lines_frames_and_requests) {
    rig_start((net_settings){0});

    peer *ann = peer_tcp();
    peer_send(ann, "pause\nsec");
    peer_send(ann, "ond\n");
    cr_expect_str_eq(peer_line(ann), "pause");
    net_resume(last_guest()->connection);
    cr_expect_str_eq(peer_line(ann), "second");
    net_close(last_guest()->connection, slice_of("bye"));
    cr_expect_str_eq(peer_line(ann), "bye");
    expect_clean_end(ann);
    cr_expect(ann->close_notify);

    peer *bob = peer_websocket("");
    peer_send_frame(bob, 0x81, filler(16384));
    cr_expect_eq(strlen(peer_frame(bob, 0x81)), 16384);
    SSL_shutdown(bob->ssl);
    cr_expect_str_eq(peer_frame(bob, 0x81), "ended");

    peer *backend = peer_dial(rig.http, "127.0.0.1");
    cr_assert(peer_secure(backend, 0));
    peer_send(backend, "GET /large HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n");
    expect_response(backend, 200, "GET /large");
    expect_clean_end(backend);
}

Test(tls, speaks_1_2_but_nothing_older) {
    rig_start((net_settings){0});

    cr_expect(peer_secure(peer_dial(rig.tcp, "127.0.0.1"), TLS1_2_VERSION));
    cr_expect_not(peer_secure(peer_dial(rig.tcp, "127.0.0.1"), TLS1_1_VERSION));
    cr_expect_eq(ERR_GET_REASON(ERR_get_error()), SSL_R_TLSV1_ALERT_PROTOCOL_VERSION);
    cr_expect_eq(net_get_statistics(rig.hub).failed_handshakes, 1);
    cr_expect_eq(rig.guest_count, 1);
}

Test(tls, tells_a_plain_client_so_in_its_own_protocol) {
    rig_start((net_settings){0});

    peer *game = peer_dial(rig.tcp, "127.0.0.1");
    peer_send(game, "{\"type\":\"ping\"}\n");
    cr_expect_not_null(strstr(peer_line(game), "\"message\":\"This port speaks only TLS.\"}"));

    peer *browser = peer_dial(rig.web, "127.0.0.1");
    peer_send(browser, "GET / HTTP/1.1\r\nHost: x\r\n\r\n");
    expect_response(browser, 400, "only TLS");
    cr_expect_eq(rig.guest_count, 0);
}

Test(tls, fails_at_once_against_a_plain_port) {
    net_tls_free(rig.tls);
    rig.tls = NULL;
    rig_start((net_settings){0});

    cr_expect_not(peer_secure(peer_dial(rig.tcp, "127.0.0.1"), 0));
    cr_expect_eq(last_guest()->messages, 0);
}

Test(tls, cuts_a_stalled_handshake) {
    rig_start((net_settings){.request_timeout_ms = 20});
    peer *stalled = peer_dial(rig.tcp, "127.0.0.1");

    peer_send(stalled, "\x16\x03");
    expect_clean_end(stalled);
    cr_expect_eq(rig.guest_count, 0);
}

Test(tls, drops_only_the_connection_whose_record_is_damaged) {
    rig_start((net_settings){0});
    peer *ann = peer_tcp();
    peer *bob = peer_tcp();

    cr_assert_eq(write(bob->socket, "\x17\x03\x03\x00\x14twenty bytes of junk", 25), 25);
    WAIT_UNTIL(last_guest()->connection == NULL);
    peer_send(ann, "fine\n");
    cr_expect_str_eq(peer_line(ann), "fine");
}

Test(tls, reloads_for_new_connections_and_keeps_the_old_on_failure) {
    rig_start((net_settings){0});
    peer *early = peer_tcp();
    failure why;

    write_certificate(2);
    cr_assert(net_tls_reload(rig.tls, &why));
    cr_expect_eq(serial_seen_by(peer_tcp()), 2);
    peer_send(early, "still here\n");
    cr_expect_str_eq(peer_line(early), "still here");

    EVP_PKEY *other = EVP_EC_gen("P-256");
    write_key(other, NULL);
    cr_expect_not(net_tls_reload(rig.tls, &why));
    cr_expect(strstr(why.message, key_path) && strstr(why.message, "mismatch"), "%s", why.message);
    write_key(other, EVP_aes_128_cbc());
    cr_expect_not(net_tls_reload(rig.tls, &why));
    EVP_PKEY_free(other);

    unlink(certificate_path);
    cr_expect_not(net_tls_reload(rig.tls, &why));
    cr_expect(strstr(why.message, certificate_path) && strstr(why.message, "No such file"), "%s",
              why.message);
    cr_expect_eq(serial_seen_by(peer_tcp()), 2);
}

// With OpenSSL's memory BIOs it would keep 174 KB.
// What the server keeps for each connection that has been sent a message of this length.
static size_t bytes_kept_after(size_t length) {
    enum {
        COUNT = 5
    };
    size_t before = 0;

    for (int i = 0; i <= COUNT; i++) {
        peer *ann = peer_tcp();
        net_send(last_guest()->connection, filler(length));
        cr_assert_eq(strlen(peer_line(ann)), length);

        SSL_free(ann->ssl);
        ann->ssl = NULL;
        buffer_free(&ann->received);
        buffer_free(&ann->taken);
        before = i == 0 ? allocated_bytes() : before;
    }
    return (allocated_bytes() - before) / COUNT;
}

Test(tls, keeps_no_buffers_after_a_large_message) {
    rig_start((net_settings){0});
    size_t small = bytes_kept_after(10);
    size_t large = bytes_kept_after(60000);
    cr_expect_lt(large, small + 1024, "%zu bytes each, and %zu after a small one", large, small);

    // A record's buffer or the handshake's keys would pass it. Later releases keep more, such as
    // post-quantum keys.
    size_t most = OPENSSL_VERSION_PREREQ(3, 2) ? 36 * 1024 : 16 * 1024;
    cr_expect_lt(large, most, "%zu bytes each", large);
}
