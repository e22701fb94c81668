#include "server/api/calls/secrets.h"

#include <ctype.h>
#include <openssl/crypto.h>
#include <openssl/sha.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/log.h"
#include "base/memory.h"

enum {
    FILE_BYTES_MAX = 64 * 1024,
    SAFE_LENGTH_MIN = 16,
};

static slice trim(slice text) {
    while (text.length > 0 && isspace((unsigned char)text.data[0])) {
        text = (slice){text.data + 1, text.length - 1};
    }
    while (text.length > 0 && isspace((unsigned char)text.data[text.length - 1])) {
        text.length--;
    }
    return text;
}

static void split_lines(const char *path, const char *rest, secrets *list) {
    for (int line = 1; *rest != '\0'; line++) {
        size_t length = strcspn(rest, "\n");
        slice text = trim((slice){rest, length});
        rest += length + (rest[length] == '\n' ? 1 : 0);
        if (text.length == 0) {
            continue;
        }

        if (text.length < SAFE_LENGTH_MIN) {
            log_warn("%s:%d: this secret is short enough to guess; make one with "
                     "\"openssl rand -hex 32\"",
                     path, line);
        }
        list->entries = memory_resize(list->entries, list->count + 1, sizeof(secret));
        list->entries[list->count++] = (secret){memory_copy(text.data, text.length), line};
    }

    if (list->count == 0) {
        log_warn("%s holds no secret, so none is accepted", path);
    }
}

bool secrets_read(const char *path, secrets *list, failure *why) {
    *list = (secrets){0};
    if (path == NULL) {
        return true;
    }

    buffer bytes = {0};
    bool good = file_read(path, FILE_BYTES_MAX, &bytes, why) &&
                (strlen(buffer_text(&bytes)) == bytes.length ||
                 failure_set(why, "%s: this must be text, with one secret a line", path));
    if (good) {
        split_lines(path, buffer_text(&bytes), list);
    }
    buffer_free(&bytes);
    return good;
}

void secrets_free(secrets *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->entries[i].text);
    }
    free(list->entries);
    *list = (secrets){0};
}

// Digests are compared, so that not even a secret's length shows.
int secrets_find(const secrets *list, slice offered) {
    unsigned char offered_digest[SHA256_DIGEST_LENGTH];
    SHA256((const unsigned char *)offered.data, offered.length, offered_digest);

    int line = 0;
    for (size_t i = 0; i < list->count; i++) {
        const secret *known = &list->entries[i];
        unsigned char digest[SHA256_DIGEST_LENGTH];
        SHA256((const unsigned char *)known->text, strlen(known->text), digest);

        if (CRYPTO_memcmp(digest, offered_digest, sizeof digest) == 0) {
            line = known->line;
        }
    }
    return line;
}
