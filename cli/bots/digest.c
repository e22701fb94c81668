#include "cli/bots/digest.h"

enum {
    HALF_WORD_BITS = 32,
};

// 2^64 over the golden ratio.
static const uint64_t spreader = UINT64_C(0x9e3779b97f4a7c15);

uint64_t bots_digest_join(uint64_t first, uint64_t second) {
    uint64_t mixed = ((first * spreader) ^ second) * spreader;
    return mixed ^ (mixed >> HALF_WORD_BITS);
}

uint64_t bots_digest(slice bytes) {
    uint64_t digest = bytes.length;
    uint64_t word = 0;
    size_t at = 0;

    for (; at + sizeof word <= bytes.length; at += sizeof word) {
        memcpy(&word, bytes.data + at, sizeof word);
        digest = bots_digest_join(digest, word);
    }
    for (; at < bytes.length; at++) {
        digest = bots_digest_join(digest, (unsigned char)bytes.data[at]);
    }
    return digest | 1U;
}

uint64_t bots_digest_text(const char *text) {
    return bots_digest(slice_of(text));
}

uint64_t bots_digest_json(const cJSON *value) {
    if (value == NULL) {
        return 1;
    }
    if (cJSON_IsString(value)) {
        return bots_digest_text(value->valuestring);
    }
    if (cJSON_IsNumber(value)) {
        double number = value->valuedouble + 0.0; // Makes -0 into 0.
        return bots_digest((slice){(const char *)&number, sizeof number});
    }

    uint64_t digest = (uint64_t)cJSON_IsTrue(value) + 2;
    bool ordered = cJSON_IsArray(value);
    for (const cJSON *child = value->child; child != NULL; child = child->next) {
        uint64_t part = bots_digest_json(child);
        digest = ordered ? bots_digest_join(digest, part)
                         : digest + bots_digest_join(bots_digest_text(child->string), part);
    }
    return digest | 1U;
}
