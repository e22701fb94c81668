// What one node's players do that other nodes must know of: chat, a block, saying no, a report,
// and deleting an account.
#pragma once

#include "server/cluster/mail.h"

extern const core_part news_part;

letter_handler news_handle_chat;
letter_handler news_handle_block;
letter_handler news_handle_declined;
letter_handler news_handle_report;
letter_handler news_handle_deleted;
