// /metrics, in Prometheus's text format. docs/operating.md lists the same metrics.
#pragma once

#include "server/api/calls/platform.h"

void metrics_respond(const admin *self, net_exchange exchange);
