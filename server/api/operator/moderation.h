// What operators do to players: look up, kick, rename, mute, ban, and revoke tokens.
#pragma once

#include "server/api/calls/call.h"

#define MODERATION_DURATION_MS_MAX (INT64_C(3650) * 24 * 60 * 60 * 1000)

enum {
    MODERATION_REASON_LENGTH_MAX = 200,
};

call_handler moderation_handle_player;
call_handler moderation_handle_kick;
call_handler moderation_handle_rename;
call_handler moderation_handle_revoke;

call_handler moderation_handle_mutes;
call_handler moderation_handle_mute;
call_handler moderation_handle_unmute;

call_handler moderation_handle_bans;
call_handler moderation_handle_ban;
call_handler moderation_handle_unban;
