// Joins the core to the real world: the transports' connections, the clocks and random bytes.
#pragma once

#include "server/core/core.h"
#include "server/net/net.h"

extern const core_platform bridge_platform;

// Their context is the pump.
extern const net_callbacks bridge_callbacks;
