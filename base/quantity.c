#include "base/quantity.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#include "base/text.h"

typedef struct unit {
    const char *suffix;
    int64_t scale;
} unit;

static const unit *const units_by_kind[] = {
    [QUANTITY_PLAIN] = (const unit[]){{"", 1}, {0}},
    [QUANTITY_MILLISECONDS] =
        (const unit[]){{"ms", 1}, {"s", 1000}, {"m", 60000}, {"h", 3600000}, {"d", 86400000}, {0}},
    [QUANTITY_BYTES] =
        (const unit[]){{"", 1}, {"KiB", 1 << 10}, {"MiB", 1 << 20}, {"GiB", 1 << 30}, {0}},
};

bool quantity_parse(const char *text, quantity_kind kind, int64_t *value) {
    if (!isdigit((unsigned char)text[text[0] == '-' ? 1 : 0])) {
        return false;
    }

    char *suffix = NULL;
    errno = 0;
    int64_t count = strtoll(text, &suffix, 10);
    for (const unit *known = units_by_kind[kind]; errno == 0 && known->suffix != NULL; known++) {
        if (text_equal(suffix, known->suffix)) {
            return !__builtin_mul_overflow(count, known->scale, value);
        }
    }

    *value = 0;
    return text_equal(text, "0");
}
