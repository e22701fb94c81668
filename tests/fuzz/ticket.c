// Each input is tried as a whole ticket, and as a header and claims on two lines, which are signed
// here so that the fuzzer gets past the signature. A ticket is refused with a readable cause, or is
// in force and stops being good with any change to it.
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>

#include "base/memory.h"
#include "base/text.h"
#include "server/players/accounts/tickets.h"
#include "tests/fuzz/fuzz.h"

#define KEY "the-key-that-signs-tickets"
#define NOW_SECONDS INT64_C(1800000000)

static bool is_admitted(const char *key, const char *ticket) {
    ticket_keys ring = {0};
    failure why = {0};
    ticket_keys_set(&ring, (const char *[]){"an-older-key", key}, 2);
    cJSON *claims = ticket_verify(&ring, ticket, NOW_SECONDS * 1000, &why);
    ticket_keys_set(&ring, NULL, 0);

    if (claims == NULL) {
        FUZZ_REQUIRE(why.message[0] != '\0' && text_is_utf8(slice_of(why.message)));
        return false;
    }
    FUZZ_REQUIRE(cJSON_GetNumberValue(json_member(claims, "exp")) > (double)NOW_SECONDS);
    FUZZ_REQUIRE(json_member(claims, "aud") != NULL);
    cJSON_Delete(claims);
    return true;
}

// By OpenSSL, so that the decoder is held to another's idea of base64.
static void append_encoded(buffer *ticket, const uint8_t *bytes, size_t length) {
    unsigned char *digits = memory_new(2 * length + sizeof "====", 1);
    EVP_EncodeBlock(digits, bytes, (int)length);
    for (const unsigned char *digit = digits; *digit != '\0' && *digit != '='; digit++) {
        const char *unsafe = strchr("+-/_", *digit);
        buffer_append(ticket, unsafe != NULL ? unsafe + 1 : (const char *)digit, 1);
    }
    free(digits);
}

static void sign(buffer *ticket, const uint8_t *data, size_t header_size, size_t size) {
    append_encoded(ticket, data, header_size);
    buffer_append_byte(ticket, '.');
    append_encoded(ticket, data + header_size, size - header_size);

    unsigned char signature[SHA256_DIGEST_LENGTH];
    HMAC(EVP_sha256(), KEY, sizeof KEY - 1, (const unsigned char *)ticket->data, ticket->length,
         signature, NULL);
    buffer_append_byte(ticket, '.');
    append_encoded(ticket, signature, sizeof signature);
}

static void try_signed(const uint8_t *data, size_t header_size, size_t size) {
    buffer ticket = {0};
    sign(&ticket, data, header_size, size);
    FUZZ_REQUIRE(!is_admitted("another-key", buffer_text(&ticket)));

    if (is_admitted(KEY, buffer_text(&ticket))) {
        size_t places[] = {0, size % ticket.length, ticket.length - 1};
        for (size_t i = 0; i < COUNT_OF(places); i++) {
            ticket.data[places[i]]++;
            FUZZ_REQUIRE(!is_admitted(KEY, buffer_text(&ticket)));
            ticket.data[places[i]]--;
        }
    }
    buffer_free(&ticket);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) {
        return 0;
    }

    char *whole = memory_copy(data, size);
    FUZZ_REQUIRE(!is_admitted("another-key", whole));
    free(whole);

    const uint8_t *newline = memchr(data, '\n', size);
    if (newline != NULL) {
        try_signed(data, (size_t)(newline - data), size);
    }
    return 0;
}
