// The stable words of the wire: why a request was refused, and why a connection is closing.
#pragma once

#include "base/failure.h"
#include "battle/variables.h"

enum {
    PROTOCOL_VERSION = 1,
};

typedef enum error_code {
    CODE_BAD_JSON,
    CODE_BAD_REQUEST,
    CODE_UNKNOWN_TYPE,
    CODE_UNSUPPORTED_PROTOCOL,
    CODE_NOT_LOGGED_IN,
    CODE_BAD_CREDENTIALS,
    CODE_BANNED,
    CODE_FORBIDDEN,
    CODE_RATE_LIMITED,
    CODE_NOT_FOUND,
    CODE_PLAYER_OFFLINE,
    CODE_NOT_IN_PARTY,
    CODE_NOT_LEADER,
    CODE_PARTY_FULL,
    CODE_ALREADY_IN_PARTY,
    CODE_NO_INVITE,
    CODE_IN_BATTLE,
    CODE_NOT_IN_BATTLE,
    CODE_STALE_PROMPT,
    CODE_NOT_YOUR_UNIT,
    CODE_ILLEGAL_SKILL,
    CODE_ILLEGAL_TARGET,
    CODE_UNAVAILABLE,
    CODE_STALE_TABLES,
    CODE_COUNT,
} error_code;

typedef enum goodbye_reason {
    GOODBYE_REPLACED,
    GOODBYE_KICKED,
    GOODBYE_LOGOUT,
    GOODBYE_IDLE,
    GOODBYE_LOGIN_TIMEOUT,
    GOODBYE_TOO_LARGE,
    GOODBYE_SLOW_READER,
    GOODBYE_RATE_LIMITED,
    GOODBYE_FULL,
    GOODBYE_SHUTDOWN,
    GOODBYE_MOVED,
    GOODBYE_COUNT,
} goodbye_reason;

extern const char *const error_code_names[CODE_COUNT];
extern const char *const goodbye_reason_names[GOODBYE_COUNT];

// A failure with its code, and with what a client needs to put it in its own words. Each detail
// may be zero. The pointers are borrowed, and must last until the refusal is sent.
typedef struct refusal {
    error_code code;
    failure why;
    const char *reason; // A stable word that narrows the code. docs/protocol.md lists them.
    const char *player; // The id of the player whom it is about.
    int64_t retry_after_ms;
    battle_amounts price; // What the player cannot pay out of `owned`.
    battle_amounts owned;
    variable_needs needs;
} refusal;

// Clears the details, which the caller may then set. Returns false, like failure_set.
PRINTF_LIKE(3) bool refusal_set(refusal *refused, error_code code, const char *format, ...);

// Adds a reason and a player, either of which may be NULL. Returns false.
bool refusal_explain(refusal *refused, const char *reason, const char *player);
