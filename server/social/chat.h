// Chat: world, zone, private, recruit and party.
#pragma once

#include "server/social/audiences/broadcast.h"
#include "server/social/chat_rates.h"

extern const core_part chat_part;

// Those of chat_send, and those that a player can leave with chat_listen. Both end with NULL.
extern const char *const chat_channels[];
extern const char *const chat_optional_channels[];

request_handler chat_handle_send;
request_handler chat_handle_party;
request_handler chat_handle_listen;

// A message for the world or a zone was sent on this node. The function is for one from another.
DECLARE_HOOK(void, chat_broadcast, struct core *core, const char *channel,
             broadcast_audience audience, slice text);
void chat_deliver(struct core *core, const char *channel, broadcast_audience audience, slice text);
