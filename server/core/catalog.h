// Serves clients the names and prices in the current tables.
#pragma once

#include "server/core/requests.h"

request_handler catalog_handle_get;
