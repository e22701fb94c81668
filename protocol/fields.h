// Declarations of a request's fields, and the one check that holds a request to them.
#pragma once

#include "base/json_read.h"

enum {
    PROTOCOL_DEPTH_MAX = 16,
    PLAYER_ID_LENGTH_MAX = 64,
    PLAYER_NAME_LENGTH_MAX = 24,
    PORTRAIT_LENGTH_MAX = 256,
    CHAT_LENGTH_MAX = 500,
    PAGE_LIMIT_DEFAULT = 20,
    PAGE_LIMIT_MAX = 100,
};

typedef enum field_kind {
    FIELD_STRING,       // Any string.
    FIELD_LABEL,        // `minimum` to `maximum` characters, none a control; visible unless empty.
    FIELD_PLAYER,       // A player's id.
    FIELD_OTHER_PLAYER, // The same, but not the sender's own.
    FIELD_CHOICE,       // One of `choices`.
    FIELD_INTEGER,      // From `minimum` to `maximum`.
    FIELD_BOOLEAN,
    FIELD_LIST, // Of at most `maximum` entries.
} field_kind;

typedef struct field {
    const char *name;
    field_kind kind;
    bool optional;
    int64_t minimum;
    int64_t maximum;
    const char *const *choices; // Ends with NULL.
} field;

// A list of fields, at file scope.
#define FIELDS(...) ((const field[]){__VA_ARGS__, {0}})

// The fields of every paged request.
#define FIELD_AFTER                                                                                \
    { .name = "after", .kind = FIELD_STRING, .optional = true }
#define FIELD_LIMIT                                                                                \
    {                                                                                              \
        .name = "limit", .kind = FIELD_INTEGER, .optional = true, .minimum = 1,                    \
        .maximum = JSON_INTEGER_MAX                                                                \
    }

// `fields` and `sender` may be NULL. Once this has passed, json_string_or and its like are exact.
MUST_USE bool fields_check(const field *fields, const cJSON *body, const char *sender,
                           failure *why);

// The page size that a checked request asks for, at most PAGE_LIMIT_MAX.
int64_t fields_page_limit(const cJSON *body);

bool player_id_is_valid(const char *id);
