// Tags that name a language, such as `zh` or `pt-BR`, as BCP 47 shapes them. Which languages exist
// is not known here.
#pragma once

#include "base/failure.h"

enum {
    LANGUAGE_TAG_SIZE = 36, // With the NUL.
};

typedef struct language_tag {
    char text[LANGUAGE_TAG_SIZE]; // In lower case, with hyphens. Empty for no language.
} language_tag;

// Takes a tag in any case, with `-` or `_` between its parts.
MUST_USE bool language_read(const char *text, language_tag *tag, failure *why);

// Whether one who asks for `wanted` can read `offered`: `zh-tw` can read `zh-tw` and `zh`.
bool language_covers(const char *offered, const language_tag *wanted);
