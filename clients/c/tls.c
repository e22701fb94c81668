#include "clients/c/tls.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <stdlib.h>

enum {
    RECORD_BYTES = 16384,
};

static const char *library_reason(void) {
    unsigned long error = ERR_peek_error();
    const char *reason =
        ERR_SYSTEM_ERROR(error) ? strerror(ERR_GET_REASON(error)) : ERR_reason_error_string(error);
    ERR_clear_error();
    return reason != NULL ? reason : "the server ended it";
}

client_tls_context *client_tls_context_new(const char *authority_file, failure *why) {
    SSL_CTX *context = SSL_CTX_new(TLS_client_method());
    bool loaded = context != NULL &&
                  (authority_file != NULL ? SSL_CTX_load_verify_file(context, authority_file)
                                          : SSL_CTX_set_default_verify_paths(context)) == 1;
    if (!loaded) {
        failure_set(why, "Cannot load the certificates of %s: %s.",
                    authority_file != NULL ? authority_file : "the system", library_reason());
        SSL_CTX_free(context);
        return NULL;
    }

    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    SSL_CTX_set_verify(context, SSL_VERIFY_PEER, NULL);
    SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS);
    return context;
}

void client_tls_context_free(client_tls_context *context) {
    SSL_CTX_free(context);
}

client_tls *client_tls_new(client_tls_context *context, const char *hostname) {
    SSL *tls = SSL_new(context);
    BIO *incoming = BIO_new(BIO_s_mem());
    BIO *outgoing = BIO_new(BIO_s_mem());
    if (tls == NULL || incoming == NULL || outgoing == NULL) {
        abort();
    }
    SSL_set_bio(tls, incoming, outgoing);
    SSL_set_connect_state(tls);

    // Going on without the name would accept anyone's certificate.
    bool numeric = X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(tls), hostname) == 1;
    if (!numeric && SSL_set1_host(tls, hostname) != 1) {
        abort();
    }
    if (!numeric) {
        SSL_set_tlsext_host_name(tls, hostname);
    }
    return tls;
}

void client_tls_free(client_tls *tls) {
    SSL_free(tls);
}

bool client_tls_is_ready(const client_tls *tls) {
    return SSL_is_init_finished(tls) == 1;
}

static void drain(client_tls *tls, buffer *wire) {
    BIO *outgoing = SSL_get_wbio(tls);
    size_t pending = BIO_ctrl_pending(outgoing);
    size_t taken = 0;

    if (pending > 0 && BIO_read_ex(outgoing, buffer_reserve(wire, pending), pending, &taken) == 1) {
        wire->length += taken;
    }
}

bool client_tls_read(client_tls *tls, slice received, buffer *plain, buffer *wire, failure *why) {
    size_t count = 0;
    ERR_clear_error();
    if (received.length > 0) {
        BIO_write_ex(SSL_get_rbio(tls), received.data, received.length, &count);
    }

    while (SSL_read_ex(tls, buffer_reserve(plain, RECORD_BYTES), RECORD_BYTES, &count) == 1) {
        plain->length += count;
    }
    int error = SSL_get_error(tls, 0);
    drain(tls, wire);

    // After a close_notify the socket closes too, and what came before it still counts.
    if (error == SSL_ERROR_WANT_READ || error == SSL_ERROR_ZERO_RETURN) {
        return true;
    }

    long verdict = SSL_get_verify_result(tls);
    if (verdict != X509_V_OK) {
        return failure_set(why, "its certificate is not trusted (%s); --tls-ca names one to trust",
                           X509_verify_cert_error_string(verdict));
    }
    return failure_set(why, "TLS failed: %s", library_reason());
}

void client_tls_write(client_tls *tls, slice plain, buffer *wire) {
    // Memory takes all that is written, so this fails only once the session is broken, which the
    // next read reports.
    size_t written = 0;
    SSL_write_ex(tls, plain.data, plain.length, &written);
    drain(tls, wire);
}
