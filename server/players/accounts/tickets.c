#include "server/players/accounts/tickets.h"

#include <openssl/crypto.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>
#include <stdlib.h>

#include "base/text.h"
#include "protocol/members.h"

#define AUDIENCE "turnstone"

// The year 5138 in seconds, and 1973 in milliseconds.
#define EXPIRY_SECONDS_MAX 1e11

enum {
    MS_PER_SECOND = 1000,
    BITS_PER_DIGIT = 6,
    BITS_PER_BYTE = 8,
};

typedef struct ticket_parts {
    slice header;
    slice claims;
    slice signature;
    slice covered; // What the signature is of.
} ticket_parts;

void ticket_keys_set(ticket_keys *ring, const char *const *keys, size_t count) {
    for (size_t i = 0; i < ring->count; i++) {
        OPENSSL_cleanse(ring->keys[i], strlen(ring->keys[i]));
        free(ring->keys[i]);
    }
    free(ring->keys);

    *ring = (ticket_keys){count > 0 ? memory_new(count, sizeof(char *)) : NULL, count};
    for (size_t i = 0; i < count; i++) {
        ring->keys[i] = memory_string(keys[i]);
    }
}

static bool split(const char *ticket, ticket_parts *parts) {
    const char *first = strchr(ticket, '.');
    const char *last = strrchr(ticket, '.');
    if (first == NULL || strchr(first + 1, '.') != last) {
        return false;
    }

    *parts = (ticket_parts){
        .header = {ticket, (size_t)(first - ticket)},
        .claims = {first + 1, (size_t)(last - first - 1)},
        .signature = slice_of(last + 1),
        .covered = {ticket, (size_t)(last - ticket)},
    };
    return true;
}

// Base64url without padding. Spare bits must be zero, so that bytes have only one spelling.
static bool decode(slice text, buffer *bytes) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    uint32_t held = 0;
    unsigned bits = 0;

    for (size_t i = 0; i < text.length; i++) {
        const char *digit = memchr(digits, text.data[i], sizeof digits - 1);
        if (digit == NULL) {
            return false;
        }

        held = held << BITS_PER_DIGIT | (uint32_t)(digit - digits);
        bits += BITS_PER_DIGIT;
        if (bits >= BITS_PER_BYTE) {
            bits -= BITS_PER_BYTE;
            buffer_append_byte(bytes, (char)(held >> bits));
            held &= (1U << bits) - 1;
        }
    }
    return held == 0 && bits < BITS_PER_DIGIT;
}

// Returns NULL unless the part is a JSON object.
static cJSON *parse_part(slice text) {
    buffer bytes = {0};
    failure why;
    cJSON *object = text.length > 0 && decode(text, &bytes)
                        ? json_parse(buffer_slice(&bytes), PROTOCOL_DEPTH_MAX, &why)
                        : NULL;
    buffer_free(&bytes);

    if (!cJSON_IsObject(object)) {
        cJSON_Delete(object);
        return NULL;
    }
    return object;
}

// `crit` names extensions that a reader must understand, and this one knows none.
static bool check_header(slice text, failure *why) {
    cJSON *header = parse_part(text);
    bool plain = text_equal(json_string_or(header, "alg", ""), "HS256") &&
                 json_member(header, "crit") == NULL;
    cJSON_Delete(header);
    return plain || failure_set(why, "The ticket must be a plain JWT, signed with HS256.");
}

static bool check_signature(const ticket_keys *ring, const ticket_parts *parts, failure *why) {
    buffer offered = {0};
    bool whole = decode(parts->signature, &offered) && offered.length == SHA256_DIGEST_LENGTH;
    bool genuine = false;

    for (size_t i = 0; whole && !genuine && i < ring->count; i++) {
        unsigned char expected[SHA256_DIGEST_LENGTH];
        genuine = HMAC(EVP_sha256(), ring->keys[i], (int)strlen(ring->keys[i]),
                       (const unsigned char *)parts->covered.data, parts->covered.length, expected,
                       NULL) != NULL &&
                  CRYPTO_memcmp(expected, offered.data, sizeof expected) == 0;
    }
    buffer_free(&offered);
    return genuine || failure_set(why, "The ticket is not signed with any of this server's keys.");
}

static bool names_us(const cJSON *audience) {
    return cJSON_IsString(audience) && text_equal(audience->valuestring, AUDIENCE);
}

static bool check_audience(const cJSON *claims, failure *why) {
    const cJSON *audience = json_member(claims, "aud");
    const cJSON *list = cJSON_IsArray(audience) ? audience : NULL;

    bool named = names_us(audience);
    JSON_EACH (entry, list) {
        named = named || names_us(entry);
    }
    return named || failure_set(why, "The ticket's \"aud\" must be \"" AUDIENCE "\".");
}

static bool check_times(const cJSON *claims, int64_t unix_ms, failure *why) {
    const cJSON *expiry = json_member(claims, "exp");
    const cJSON *start = json_member(claims, "nbf");
    if (!cJSON_IsNumber(expiry) || (start != NULL && !cJSON_IsNumber(start))) {
        return failure_set(why, "The ticket's \"exp\", and any \"nbf\", must be Unix seconds.");
    }
    if (expiry->valuedouble >= EXPIRY_SECONDS_MAX) {
        return failure_set(why, "The ticket's \"exp\" must be Unix seconds, not milliseconds.");
    }
    if (expiry->valuedouble * MS_PER_SECOND <= (double)unix_ms) {
        return failure_set(why, "The ticket has expired.");
    }
    return start == NULL ||
           start->valuedouble * MS_PER_SECOND <= (double)(unix_ms + TICKET_LEEWAY_MS) ||
           failure_set(why, "The ticket is not in force yet.");
}

cJSON *ticket_verify(const ticket_keys *ring, const char *ticket, int64_t unix_ms, failure *why) {
    ticket_parts parts;
    if (ring->count == 0) {
        failure_set(why, "This server has no key for tickets.");
        return NULL;
    }
    if (!split(ticket, &parts)) {
        failure_set(why, "The ticket must be a JWT: three parts, with dots between them.");
        return NULL;
    }
    if (!check_header(parts.header, why) || !check_signature(ring, &parts, why)) {
        return NULL;
    }

    cJSON *claims = parse_part(parts.claims);
    if (claims == NULL) {
        failure_set(why, "The ticket's claims must be a JSON object.");
    } else if (!check_audience(claims, why) || !check_times(claims, unix_ms, why)) {
        cJSON_Delete(claims);
        claims = NULL;
    }
    return claims;
}
