#include "server/net/address.h"

#include <arpa/inet.h>
#include <limits.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "base/memory.h"
#include "server/net/list.h"

enum {
    IPV4_OFFSET = 12, // Within its mapped form.
    IPV4_BITS = 32,
    IPV6_BITS = 128,
    PORT_MAX = 65535,
    DIGITS_MAX = 5,
};

static bool parse_number(slice text, unsigned maximum, unsigned *value) {
    if (text.length == 0 || text.length > DIGITS_MAX) {
        return false;
    }

    *value = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] < '0' || text.data[i] > '9') {
            return false;
        }
        *value = *value * 10 + (unsigned)(text.data[i] - '0');
    }
    return *value <= maximum;
}

static bool split_port(slice text, slice *hostname, unsigned *port) {
    const char *colon = memrchr(text.data, ':', text.length);
    if (colon == NULL || colon == text.data) {
        return false;
    }

    *hostname = (slice){text.data, (size_t)(colon - text.data)};
    slice digits = {colon + 1, text.length - hostname->length - 1};
    if (hostname->data[0] == '[' && colon[-1] == ']') {
        *hostname = (slice){hostname->data + 1, hostname->length - 2};
    } else if (memchr(hostname->data, ':', hostname->length) != NULL) {
        return false;
    }
    return parse_number(digits, PORT_MAX, port);
}

static bool find_hostname(const char *text, slice *hostname, failure *why) {
    unsigned port = 0;

    return split_port(slice_of(text), hostname, &port) ||
           failure_set(why, "\"%s\" is not HOST:PORT, such as 127.0.0.1:7400 or [::]:7400", text);
}

bool net_check_address(const char *address, failure *why) {
    slice hostname;
    return find_hostname(address, &hostname, why);
}

bool address_resolve(const char *text, struct sockaddr_storage *address, failure *why) {
    slice hostname = {0};
    if (!find_hostname(text, &hostname, why)) {
        return false;
    }

    char *name = memory_copy(hostname.data, hostname.length);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *found = NULL;
    int error = getaddrinfo(name, strrchr(text, ':') + 1, &hints, &found);
    free(name);
    if (error != 0) {
        return failure_set(why, "cannot find the host of %s: %s", text, gai_strerror(error));
    }

    *address = (struct sockaddr_storage){0};
    memcpy(address, found->ai_addr, found->ai_addrlen);
    freeaddrinfo(found);
    return true;
}

void address_format(const struct sockaddr_storage *address, char text[NET_ADDRESS_SIZE]) {
    char hostname[INET6_ADDRSTRLEN] = "";

    if (address->ss_family == AF_INET6) {
        const struct sockaddr_in6 *six = (const struct sockaddr_in6 *)address;
        inet_ntop(AF_INET6, &six->sin6_addr, hostname, sizeof hostname);
        (void)snprintf(text, NET_ADDRESS_SIZE, "[%s]:%d", hostname, ntohs(six->sin6_port));
    } else {
        const struct sockaddr_in *four = (const struct sockaddr_in *)address;
        inet_ntop(AF_INET, &four->sin_addr, hostname, sizeof hostname);
        (void)snprintf(text, NET_ADDRESS_SIZE, "%s:%d", hostname, ntohs(four->sin_port));
    }
}

static ip_address map_ipv4(struct in_addr four) {
    ip_address address = {0};

    memset(address.s6_addr + IPV4_OFFSET - 2, UINT8_MAX, 2);
    memcpy(address.s6_addr + IPV4_OFFSET, &four, sizeof four);
    return address;
}

ip_address ip_of_socket(const struct sockaddr_storage *address) {
    if (address->ss_family == AF_INET6) {
        return ((const struct sockaddr_in6 *)address)->sin6_addr;
    }
    return map_ipv4(((const struct sockaddr_in *)address)->sin_addr);
}

bool net_address_is_loopback(const char *address) {
    struct sockaddr_storage resolved = {0};
    failure why;
    if (!address_resolve(address, &resolved, &why)) {
        return false;
    }

    ip_address hostname = ip_of_socket(&resolved);
    return IN6_IS_ADDR_LOOPBACK(&hostname) ||
           (IN6_IS_ADDR_V4MAPPED(&hostname) && hostname.s6_addr[IPV4_OFFSET] == IN_LOOPBACKNET);
}

void ip_format(ip_address address, char text[NET_ADDRESS_SIZE]) {
    if (IN6_IS_ADDR_V4MAPPED(&address)) {
        inet_ntop(AF_INET, address.s6_addr + IPV4_OFFSET, text, NET_ADDRESS_SIZE);
    } else {
        inet_ntop(AF_INET6, &address, text, NET_ADDRESS_SIZE);
    }
}

uint64_t ip_group(ip_address address) {
    uint8_t bytes[sizeof(uint64_t)];
    memcpy(bytes, address.s6_addr, sizeof bytes);

    // IPv4 goes under the multicast prefix, from which no IPv6 peer can come.
    if (IN6_IS_ADDR_V4MAPPED(&address)) {
        bytes[0] = UINT8_MAX;
        memcpy(bytes + sizeof(struct in_addr), address.s6_addr + IPV4_OFFSET,
               sizeof(struct in_addr));
    }

    uint64_t group = 0;
    memcpy(&group, bytes, sizeof group);
    return group;
}

static bool ip_parse(slice text, ip_address *address) {
    char terminated[INET6_ADDRSTRLEN] = "";
    if (text.length >= sizeof terminated) {
        return false;
    }
    memcpy(terminated, text.data, text.length);

    struct in_addr four;
    if (inet_pton(AF_INET, terminated, &four) == 1) {
        *address = map_ipv4(four);
        return true;
    }
    return inet_pton(AF_INET6, terminated, address) == 1;
}

static bool range_parse(slice text, ip_range *range) {
    const char *slash = memchr(text.data, '/', text.length);
    range->prefix_bits = IPV6_BITS;
    if (slash == NULL) {
        return ip_parse(text, &range->first);
    }

    slice hostname = {text.data, (size_t)(slash - text.data)};
    unsigned width = memchr(hostname.data, ':', hostname.length) != NULL ? IPV6_BITS : IPV4_BITS;
    unsigned bits = 0;
    if (!parse_number((slice){slash + 1, text.length - hostname.length - 1}, width, &bits)) {
        return false;
    }
    range->prefix_bits = IPV6_BITS - width + bits;
    return ip_parse(hostname, &range->first);
}

bool ip_ranges_parse(const char *list, ip_ranges *ranges, failure *why) {
    slice rest = slice_of(list != NULL ? list : "");
    slice item;

    *ranges = (ip_ranges){0};
    while (list_next(&rest, &item)) {
        ranges->items = memory_resize(ranges->items, ranges->count + 1, sizeof(ip_range));
        if (!range_parse(item, &ranges->items[ranges->count++])) {
            free(ranges->items);
            *ranges = (ip_ranges){0};
            return failure_set(why,
                               "trusted proxy \"%.*s\" is not an address or a range, such as "
                               "127.0.0.1 or 10.0.0.0/8",
                               (int)item.length, item.data);
        }
    }
    return true;
}

static bool range_contains(const ip_range *range, ip_address address) {
    size_t whole = range->prefix_bits / CHAR_BIT;
    unsigned left = range->prefix_bits % CHAR_BIT;

    if (memcmp(range->first.s6_addr, address.s6_addr, whole) != 0) {
        return false;
    }
    return left == 0 ||
           (range->first.s6_addr[whole] ^ address.s6_addr[whole]) >> (CHAR_BIT - left) == 0;
}

bool ip_ranges_contain(const ip_ranges *ranges, ip_address address) {
    for (size_t i = 0; i < ranges->count; i++) {
        if (range_contains(&ranges->items[i], address)) {
            return true;
        }
    }
    return false;
}

// Some proxies write the port too.
static bool hop_parse(slice text, ip_address *address) {
    slice hostname;
    unsigned port = 0;

    return ip_parse(text, address) ||
           (split_port(text, &hostname, &port) && ip_parse(hostname, address));
}

ip_address ip_of_client(const net_request *request, ip_address peer, const ip_ranges *proxies) {
    ip_address client = peer;
    if (!ip_ranges_contain(proxies, peer)) {
        return client;
    }

    for (size_t i = 0; i < request->header_count; i++) {
        if (strcasecmp(request->headers[i].name, "X-Forwarded-For") != 0) {
            continue;
        }

        slice rest = slice_of(request->headers[i].value);
        slice item;
        while (list_next(&rest, &item)) {
            ip_address hop;
            if (!hop_parse(item, &hop)) {
                client = peer;
            } else if (!ip_ranges_contain(proxies, hop) || ip_ranges_contain(proxies, client)) {
                client = hop;
            }
        }
    }
    return client;
}
