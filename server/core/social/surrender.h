// The request by which a player votes to give up. The battle decides whose votes it needs.
#pragma once

#include "server/core/requests.h"

request_handler surrender_handle;
