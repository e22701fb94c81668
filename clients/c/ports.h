// Connecting by the thousand from one address.
#pragma once

#include <netinet/in.h>
#include <stdint.h>

// Call before connecting. Linux tries all of its even ports before an odd one, so past about 14,000
// connections each takes milliseconds; from 6.8 on, not for a socket that has a range of its own.
// The system's range still applies, and an older kernel refuses this harmlessly.
static inline void client_use_every_port(int socket) {
    enum {
        LOCAL_PORT_RANGE = 51
    }; // Older headers lack IP_LOCAL_PORT_RANGE.
    uint32_t range = (uint32_t)UINT16_MAX << 16U;
    (void)setsockopt(socket, IPPROTO_IP, LOCAL_PORT_RANGE, &range, sizeof range);
}
