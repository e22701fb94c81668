// IP addresses, ranges of them, and who is behind a proxy.
#pragma once

#include <netinet/in.h>

#include "server/net/http.h"

// An IPv4 address is held in its IPv6-mapped form, so that a dual-stack listener sees it alike.
typedef struct in6_addr ip_address;

typedef struct ip_range {
    ip_address first;
    unsigned prefix_bits;
} ip_range;

typedef struct ip_ranges {
    ip_range *items; // Release with free().
    size_t count;
} ip_ranges;

// Resolves "HOST:PORT", where an IPv6 host is in brackets. Blocks if the host is a name.
MUST_USE bool address_resolve(const char *text, struct sockaddr_storage *address, failure *why);
void address_format(const struct sockaddr_storage *address, char text[NET_ADDRESS_SIZE]);

ip_address ip_of_socket(const struct sockaddr_storage *address);
void ip_format(ip_address address, char text[NET_ADDRESS_SIZE]);

// One customer gets one IPv4 address or a whole IPv6 /64.
uint64_t ip_group(ip_address address);

// Parses a list of addresses and CIDR ranges. `list` may be NULL.
MUST_USE bool ip_ranges_parse(const char *list, ip_ranges *ranges, failure *why);
bool ip_ranges_contain(const ip_ranges *ranges, ip_address address);

// Returns the client's address: `peer`, unless that is a trusted proxy, and then the last address
// in X-Forwarded-For that is not one. Those before it are whatever the client chose to send.
ip_address ip_of_client(const net_request *request, ip_address peer, const ip_ranges *proxies);
