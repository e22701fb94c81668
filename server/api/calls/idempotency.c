#include "server/api/calls/idempotency.h"

#include <openssl/sha.h>
#include <stdlib.h>

#include "base/text.h"

#define HEADER "Idempotency-Key"

static int compare_keys(const void *left, const void *right) {
    return strcmp((*(const cJSON *const *)left)->string, (*(const cJSON *const *)right)->string);
}

static void write_sorted(buffer *out, const cJSON *value);

static void write_children(buffer *out, const cJSON *parent) {
    size_t count = (size_t)cJSON_GetArraySize(parent);
    const cJSON **children = memory_new(count + 1, sizeof(const cJSON *));
    const cJSON **next = children;
    JSON_EACH (child, parent) {
        *next++ = child;
    }
    if (cJSON_IsObject(parent)) {
        qsort(children, count, sizeof(const cJSON *), compare_keys);
    }

    for (size_t i = 0; i < count; i++) {
        if (cJSON_IsObject(parent)) {
            json_key(out, children[i]->string);
        }
        write_sorted(out, children[i]);
    }
    free(children);
}

// Digests are stored, so this form must not change. It is as deep as the body.
static void write_sorted(buffer *out, const cJSON *value) {
    if (cJSON_IsObject(value)) {
        json_object(out, NULL);
        write_children(out, value);
        json_object_end(out);
    } else if (cJSON_IsArray(value)) {
        json_array(out, NULL);
        write_children(out, value);
        json_array_end(out);
    } else if (cJSON_IsString(value)) {
        json_string(out, NULL, value->valuestring);
    } else if (cJSON_IsNumber(value)) {
        json_begin_value(out, NULL);
        buffer_format(out, "%.17g", value->valuedouble);
    } else if (cJSON_IsBool(value)) {
        json_boolean(out, NULL, cJSON_IsTrue(value));
    } else {
        json_raw(out, NULL, slice_of("null"));
    }
}

static slice digest_request(struct call *call) {
    buffer text = {0};
    json_string(&text, NULL, call->route->pattern);
    write_sorted(&text, call->path);
    write_sorted(&text, call->body);

    unsigned char *digest = arena_new(&call->pool, SHA256_DIGEST_LENGTH, 1);
    SHA256((const unsigned char *)text.data, text.length, digest);
    buffer_free(&text);
    return (slice){(const char *)digest, SHA256_DIGEST_LENGTH};
}

bool idempotency_is_valid(const char *name) {
    size_t length = 0;
    while (name[length] >= ' ' && name[length] <= '~') {
        length++;
    }
    return name[length] == '\0' && length >= 1 && length <= IDEMPOTENCY_KEY_LENGTH_MAX;
}

bool idempotency_read(struct call *call, storage_key *key) {
    if (call->idempotency_key == NULL || !idempotency_is_valid(call->idempotency_key)) {
        failure why;
        failure_set_field(&why, HEADER,
                          "This needs the header " HEADER
                          ", of 1 to %d printable ASCII characters.",
                          IDEMPOTENCY_KEY_LENGTH_MAX);
        call_refuse(call, CODE_BAD_REQUEST, &why);
        return false;
    }

    *key = (storage_key){
        .name = call->idempotency_key,
        .digest = digest_request(call),
        .unix_ms = core_unix_ms(call->core),
    };
    return true;
}

bool idempotency_check_repeat(struct call *call, const storage_key *key,
                              const storage_key *earlier) {
    if (earlier != NULL && earlier->digest.length == key->digest.length &&
        memcmp(earlier->digest.data, key->digest.data, key->digest.length) == 0) {
        return true;
    }

    failure why;
    failure_set_field(&why, HEADER, "This " HEADER " has been used for a different request.");
    call_fail(call, NET_HTTP_CONFLICT, "key_reused", &why);
    return false;
}

void idempotency_claim(struct call *call, const storage_key *key) {
    call->claims_key = true;
    storage_key_add(core_batch(call->core), key);
}

// A call lives until its writes are durable, and so for longer than any read that missed them.
bool idempotency_is_claimed(const struct call *call) {
    for (const struct call *other = call->owner->calls; other != NULL; other = other->next) {
        if (other != call && other->claims_key &&
            text_equal(other->idempotency_key, call->idempotency_key)) {
            return true;
        }
    }
    return false;
}
