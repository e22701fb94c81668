#include "protocol/codes.h"

const char *const error_code_names[CODE_COUNT] = {
    [CODE_BAD_JSON] = "bad_json",
    [CODE_BAD_REQUEST] = "bad_request",
    [CODE_UNKNOWN_TYPE] = "unknown_type",
    [CODE_UNSUPPORTED_PROTOCOL] = "unsupported_protocol",
    [CODE_NOT_LOGGED_IN] = "not_logged_in",
    [CODE_BAD_CREDENTIALS] = "bad_credentials",
    [CODE_BANNED] = "banned",
    [CODE_FORBIDDEN] = "forbidden",
    [CODE_RATE_LIMITED] = "rate_limited",
    [CODE_NOT_FOUND] = "not_found",
    [CODE_PLAYER_OFFLINE] = "player_offline",
    [CODE_NOT_IN_PARTY] = "not_in_party",
    [CODE_NOT_LEADER] = "not_leader",
    [CODE_PARTY_FULL] = "party_full",
    [CODE_ALREADY_IN_PARTY] = "already_in_party",
    [CODE_NO_INVITE] = "no_invite",
    [CODE_IN_BATTLE] = "in_battle",
    [CODE_NOT_IN_BATTLE] = "not_in_battle",
    [CODE_STALE_PROMPT] = "stale_prompt",
    [CODE_NOT_YOUR_UNIT] = "not_your_unit",
    [CODE_ILLEGAL_SKILL] = "illegal_skill",
    [CODE_ILLEGAL_TARGET] = "illegal_target",
    [CODE_UNAVAILABLE] = "unavailable",
    [CODE_STALE_TABLES] = "stale_tables",
};

const char *const goodbye_reason_names[GOODBYE_COUNT] = {
    [GOODBYE_REPLACED] = "replaced",
    [GOODBYE_KICKED] = "kicked",
    [GOODBYE_LOGOUT] = "logout",
    [GOODBYE_IDLE] = "idle",
    [GOODBYE_LOGIN_TIMEOUT] = "login_timeout",
    [GOODBYE_TOO_LARGE] = "too_large",
    [GOODBYE_SLOW_READER] = "slow_reader",
    [GOODBYE_RATE_LIMITED] = "rate_limited",
    [GOODBYE_FULL] = "full",
    [GOODBYE_SHUTDOWN] = "shutdown",
    [GOODBYE_MOVED] = "moved",
};

bool refusal_set(refusal *refused, error_code code, const char *format, ...) {
    refusal made = {.code = code}; // The arguments may point into `refused`.
    va_list arguments;
    va_start(arguments, format);
    failure_vset(&made.why, format, arguments);
    va_end(arguments);
    *refused = made;
    return false;
}

bool refusal_explain(refusal *refused, const char *reason, const char *player) {
    refused->reason = reason;
    refused->player = player;
    return false;
}
