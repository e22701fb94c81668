// A player's past battles and their replays, read from storage a page at a time.
#pragma once

#include "server/core/requests.h"

request_handler history_handle_list;
request_handler history_handle_replay;
