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

typedef enum member_kind {
    MEMBER_STRING,       // Any string.
    MEMBER_LABEL,        // `minimum` to `maximum` characters, none a control; visible unless empty.
    MEMBER_PLAYER,       // A player's id.
    MEMBER_OTHER_PLAYER, // The same, but not the sender's own.
    MEMBER_CHOICE,       // One of `choices`.
    MEMBER_INTEGER,      // From `minimum` to `maximum`.
    MEMBER_BOOLEAN,
    MEMBER_LIST, // Of at most `maximum` entries.
} member_kind;

typedef struct member_rule {
    const char *name;
    member_kind kind;
    bool optional;
    int64_t minimum;
    int64_t maximum;
    const char *const *choices; // Ends with NULL.
} member_rule;

// A list of fields, at file scope.
#define MEMBERS(...) ((const member_rule[]){__VA_ARGS__, {0}})

// The fields of every paged request.
#define MEMBER_AFTER                                                                               \
    { .name = "after", .kind = MEMBER_STRING, .optional = true }
#define MEMBER_LIMIT                                                                               \
    {                                                                                              \
        .name = "limit", .kind = MEMBER_INTEGER, .optional = true, .minimum = 1,                   \
        .maximum = JSON_INTEGER_MAX                                                                \
    }

// `members` and `sender` may be NULL. Once this has passed, json_string_or and its like are exact.
MUST_USE bool members_check(const member_rule *members, const cJSON *body, const char *sender,
                            failure *why);

// The page size that a checked request asks for, at most PAGE_LIMIT_MAX.
int64_t members_page_limit(const cJSON *body);

bool player_id_is_valid(const char *id);
