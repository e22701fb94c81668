#include "tests/support/ticket.h"

#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <string.h>

#include "base/text.h"

enum {
    TEXT_SIZE = 2048,
};

static void append_encoded(char *ticket, const void *bytes, size_t length) {
    char *start = ticket + strlen(ticket);
    EVP_EncodeBlock((unsigned char *)start, bytes, (int)length);

    start[strcspn(start, "=")] = '\0';
    for (char *odd = strpbrk(start, "+/"); odd != NULL; odd = strpbrk(odd, "+/")) {
        *odd = *odd == '+' ? '-' : '_';
    }
}

static void append_part(char *ticket, const char *json) {
    char text[TEXT_SIZE / 4];
    text_copy(text, sizeof text, json);
    for (char *quote = strchr(text, '\''); quote != NULL; quote = strchr(quote, '\'')) {
        *quote = '"';
    }

    append_encoded(ticket, text, strlen(text));
    memcpy(ticket + strlen(ticket), ".", sizeof ".");
}

const char *sign(const char *key, const char *header, const char *claims) {
    static char ticket[TEXT_SIZE];
    ticket[0] = '\0';
    append_part(ticket, header);
    append_part(ticket, claims);

    unsigned char signature[EVP_MAX_MD_SIZE];
    unsigned length = 0;
    HMAC(EVP_sha256(), key, (int)strlen(key), (unsigned char *)ticket, strlen(ticket) - 1,
         signature, &length);
    append_encoded(ticket, signature, length);
    return ticket;
}
