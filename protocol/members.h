// The one check of a JSON object's members: a list of rules declares them, whether the object is a
// request, a body of the HTTP API, a setup, a scenario or a bots' script. A member that is null
// counts as absent. A failure's `field` is the path to the fault, such as players[1].units[0].hp.
#pragma once

#include "base/json_read.h"
#include "base/language.h"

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
    MEMBER_DURATION,     // A string such as "2s".
    MEMBER_LANGUAGE,     // A tag such as "pt-BR".
    MEMBER_INTEGER,      // From `minimum` to `maximum`.
    MEMBER_NUMBER,       // The same, with or without a fraction.
    MEMBER_BOOLEAN,
    MEMBER_OBJECT, // With `members`.
    MEMBER_LIST,   // Of `minimum` to `maximum` entries. Lua writes an empty one as {}.
    MEMBER_MAP,    // The same for an object whose keys are ids; an empty one may be [].
    MEMBER_ANY,    // Of one of `types`, if there are any. Its reader judges the rest.
} member_kind;

typedef struct member_rule {
    const char *name;
    member_kind kind;
    bool optional;
    double minimum;
    double maximum;
    const char *const *choices; // Ends with NULL.
    const struct member_rule *members;
    const struct member_rule *each; // What each entry of a list or map must be, or NULL.
    int types;                      // cJSON's bits.
    bool or_one;                    // An entry by itself may stand for a list of one.
} member_rule;

// A list of rules, and the one rule of `each`, at file scope.
#define MEMBERS(...) ((const member_rule[]){__VA_ARGS__, {0}})
#define MEMBER_EACH(...) .each = (&(const member_rule){.kind = __VA_ARGS__})

// An optional member that its reader judges, apart from its type.
#define MEMBER_OF_TYPES(key, bits)                                                                 \
    { .name = (key), .kind = MEMBER_ANY, .optional = true, .types = (bits) }
#define MEMBER_KNOWN(key) MEMBER_OF_TYPES(key, 0)

// The members of every paged request.
#define MEMBER_AFTER                                                                               \
    { .name = "after", .kind = MEMBER_STRING, .optional = true }
#define MEMBER_LIMIT                                                                               \
    {                                                                                              \
        .name = "limit", .kind = MEMBER_INTEGER, .optional = true, .minimum = 1,                   \
        .maximum = JSON_INTEGER_MAX                                                                \
    }

// The `language` of a request, which may have none, once it has been checked.
language_tag members_language(const cJSON *object);

// Passes over members that have no rule. `rules` and `sender` may be NULL. Once this has passed,
// json_string_or and its like are exact.
MUST_USE bool members_check(const member_rule *rules, const cJSON *object, const char *sender,
                            failure *why);

// Also refuses what is no object, and at every depth a member that has no rule: for input in which
// a misspelt option would otherwise change the meaning without a word.
MUST_USE bool members_check_strictly(const member_rule *rules, const cJSON *object, failure *why);

// Refuses a name that has no rule, and suggests the nearest that has.
MUST_USE bool members_check_name(const member_rule *rules, const char *name, failure *why);

// Puts "list[index]" before the path of a failure in that entry. Returns false.
bool members_failed_in(failure *why, const char *list, size_t index);

// For a person, who sees no `field`: puts `source` and any nested path before the message. Returns
// false.
bool members_failed_from(failure *why, const char *source);

// The index of a string among `choices`, or -1.
int members_choice(const char *const *choices, const cJSON *value);

// The page size that a checked request asks for, at most PAGE_LIMIT_MAX.
int64_t members_page_limit(const cJSON *body);

bool player_id_is_valid(const char *id);
