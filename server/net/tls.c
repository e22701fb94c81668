#include "server/net/tls.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <stdlib.h>

#include "base/log.h"
#include "base/memory.h"

// TLS 1.2's suites with forward secrecy and authenticated encryption. All of TLS 1.3's have both.
#define CIPHERS "ECDHE+AESGCM:ECDHE+CHACHA20"

struct net_tls {
    SSL_CTX *context;
    BIO_METHOD *method;
    char *certificate_path;
    char *key_path;
};

// OpenSSL's memory BIOs never shrink, so ours borrows the caller's buffers for one call.
struct tls_session {
    SSL *ssl;
    slice *input;
    buffer *wire;
    bool established;
};

static const char *take_error(void) {
    unsigned long error = ERR_get_error();
    const char *reason =
        ERR_SYSTEM_ERROR(error) ? strerror(ERR_GET_REASON(error)) : ERR_reason_error_string(error);

    ERR_clear_error();
    return reason != NULL ? reason : "unknown error";
}

static int bio_read(BIO *bio, char *bytes, size_t size, size_t *length) {
    slice *input = ((tls_session *)BIO_get_data(bio))->input;

    BIO_clear_retry_flags(bio);
    if (input == NULL || input->length == 0) {
        BIO_set_retry_read(bio);
        return 0;
    }

    *length = size < input->length ? size : input->length;
    memcpy(bytes, input->data, *length);
    *input = (slice){input->data + *length, input->length - *length};
    return 1;
}

static int bio_write(BIO *bio, const char *bytes, size_t size, size_t *length) {
    buffer_append(((tls_session *)BIO_get_data(bio))->wire, bytes, size);
    *length = size;
    return 1;
}

static long bio_control(BIO *bio, int command, long number, void *pointer) {
    (void)bio;
    (void)number;
    (void)pointer;
    return command == BIO_CTRL_FLUSH;
}

static bool load_files(SSL_CTX *context, const net_tls *tls, failure *why) {
    // Without a passphrase of its own, OpenSSL would ask the terminal for one.
    static char no_passphrase[] = "";
    SSL_CTX_set_default_passwd_cb_userdata(context, no_passphrase);

    if (SSL_CTX_use_certificate_chain_file(context, tls->certificate_path) != 1) {
        return failure_set(why, "%s: cannot load a PEM certificate: %s", tls->certificate_path,
                           take_error());
    }
    if (SSL_CTX_use_PrivateKey_file(context, tls->key_path, SSL_FILETYPE_PEM) != 1 ||
        SSL_CTX_check_private_key(context) != 1) {
        return failure_set(why, "%s: cannot load the unencrypted PEM key of %s: %s", tls->key_path,
                           tls->certificate_path, take_error());
    }

    if (X509_cmp_current_time(X509_get0_notAfter(SSL_CTX_get0_certificate(context))) < 0) {
        log_warn("%s: the certificate has expired, so clients will refuse it",
                 tls->certificate_path);
    }
    return true;
}

bool net_tls_reload(net_tls *tls, failure *why) {
    ERR_clear_error();
    SSL_CTX *context = SSL_CTX_new(TLS_server_method());
    if (context == NULL || SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION) != 1 ||
        SSL_CTX_set_cipher_list(context, CIPHERS) != 1) {
        SSL_CTX_free(context);
        return failure_set(why, "cannot set up TLS: %s", take_error());
    }

    // Clients resume with tickets, which cost the server no memory.
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
    SSL_CTX_set_num_tickets(context, 1);
    SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION);
    SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS);
    if (!load_files(context, tls, why)) {
        SSL_CTX_free(context);
        return false;
    }

    // Sessions hold their own references to the old one.
    SSL_CTX_free(tls->context);
    tls->context = context;
    return true;
}

net_tls *net_tls_new(const char *certificate_path, const char *key_path, failure *why) {
    net_tls *tls = memory_new(1, sizeof *tls);
    tls->certificate_path = memory_string(certificate_path);
    tls->key_path = memory_string(key_path);

    tls->method = BIO_meth_new(BIO_TYPE_SOURCE_SINK, "borrowed buffers");
    if (tls->method == NULL) {
        abort();
    }
    BIO_meth_set_read_ex(tls->method, bio_read);
    BIO_meth_set_write_ex(tls->method, bio_write);
    BIO_meth_set_ctrl(tls->method, bio_control);

    if (!net_tls_reload(tls, why)) {
        net_tls_free(tls);
        return NULL;
    }
    return tls;
}

int64_t net_tls_expiry_unix_s(const net_tls *tls) {
    const X509 *certificate = SSL_CTX_get0_certificate(tls->context);
    struct tm parts = {0};

    return ASN1_TIME_to_tm(X509_get0_notAfter(certificate), &parts) == 1 ? timegm(&parts) : 0;
}

void net_tls_free(net_tls *tls) {
    if (tls == NULL) {
        return;
    }

    SSL_CTX_free(tls->context);
    BIO_meth_free(tls->method);
    free(tls->certificate_path);
    free(tls->key_path);
    free(tls);
}

tls_session *tls_session_new(net_tls *tls) {
    tls_session *session = memory_new(1, sizeof *session);
    session->ssl = SSL_new(tls->context);
    BIO *bio = BIO_new(tls->method);

    // Only a lack of memory fails these, and that ends the process everywhere.
    if (session->ssl == NULL || bio == NULL) {
        abort();
    }

    BIO_set_data(bio, session);
    BIO_set_init(bio, 1);
    SSL_set_bio(session->ssl, bio, bio);
    SSL_set_accept_state(session->ssl);
    return session;
}

void tls_session_free(tls_session *session) {
    if (session != NULL) {
        SSL_free(session->ssl);
        free(session);
    }
}

bool tls_is_established(const tls_session *session) {
    return session->established;
}

// OpenSSL would keep both sides' keys of the exchange, which take up to 2.5 KB each, until the
// connection ends. Only a renegotiation could want them. Giving a key a type empties it.
static void forget_key_exchange(SSL *ssl) {
    EVP_PKEY *keys[2] = {0};
    SSL_get_tmp_key(ssl, &keys[0]);
    SSL_get_peer_tmp_key(ssl, &keys[1]);
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        EVP_PKEY_set_type(keys[i], EVP_PKEY_X25519);
        EVP_PKEY_free(keys[i]);
    }
}

tls_progress tls_read(tls_session *session, slice *input, char *plain, size_t *length, buffer *wire,
                      failure *why) {
    session->input = input;
    session->wire = wire;

    // SSL_get_error reads the thread's queue, where anyone may have left an error.
    ERR_clear_error();
    int result = SSL_read_ex(session->ssl, plain, TLS_RECORD_BYTES_MAX, length);
    session->input = NULL;
    int error = SSL_get_error(session->ssl, result);
    if (!session->established && SSL_is_init_finished(session->ssl)) {
        session->established = true;
        forget_key_exchange(session->ssl);
    }

    switch (error) {
    case SSL_ERROR_NONE:
        return TLS_DATA;
    case SSL_ERROR_WANT_READ:
        return TLS_NEED_MORE;
    case SSL_ERROR_ZERO_RETURN:
        return TLS_ENDED;
    default:
        failure_set(why, "%s", take_error());
        return TLS_FAILED;
    }
}

bool tls_write(tls_session *session, slice plain, bool last, buffer *wire) {
    size_t written = 0;

    session->wire = wire;
    if (plain.length > 0 && SSL_write_ex(session->ssl, plain.data, plain.length, &written) != 1) {
        ERR_clear_error();
        return false;
    }
    if (last && session->established && SSL_shutdown(session->ssl) < 0) {
        ERR_clear_error();
    }
    return true;
}
