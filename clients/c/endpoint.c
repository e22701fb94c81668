#include "clients/c/endpoint.h"

#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"

enum {
    STREAM_PORT = 7400,
    HTTP_PORT = 80,
    HTTPS_PORT = 443,
    DECIMAL = 10,
};

typedef struct scheme {
    const char *prefix;
    bool tls;
    bool websocket;
} scheme;

static const scheme schemes[] = {
    {"tcp://", false, false},
    {"tls://", true, false},
    {"ws://", false, true},
    {"wss://", true, true},
};

// Returns what follows the scheme, or NULL if it is unknown.
static const char *read_scheme(const char *text, client_endpoint *endpoint) {
    for (size_t i = 0; i < COUNT_OF(schemes); i++) {
        size_t length = strlen(schemes[i].prefix);
        if (strncmp(text, schemes[i].prefix, length) == 0) {
            endpoint->tls = schemes[i].tls;
            endpoint->websocket = schemes[i].websocket;
            return text + length;
        }
    }
    return strstr(text, "://") == NULL ? text : NULL;
}

static bool read_port(const char *suffix, client_endpoint *endpoint) {
    if (suffix[0] == '\0') {
        int web_port = endpoint->tls ? HTTPS_PORT : HTTP_PORT;
        endpoint->port = endpoint->websocket ? web_port : STREAM_PORT;
        return true;
    }

    char *end = NULL;
    long port = strtol(suffix + 1, &end, DECIMAL);
    endpoint->port = (int)port;
    return suffix[0] == ':' && *end == '\0' && port > 0 && port <= UINT16_MAX;
}

static bool read_authority(client_endpoint *endpoint) {
    bool bracketed = endpoint->authority[0] == '[';
    const char *hostname = endpoint->authority + (bracketed ? 1 : 0);
    size_t length = strcspn(hostname, bracketed ? "]" : ":");
    if (length == 0 || (bracketed && hostname[length] != ']')) {
        return false;
    }

    text_copy(endpoint->hostname, length + 1, hostname);
    return read_port(hostname + length + (bracketed ? 1 : 0), endpoint);
}

static bool is_plain_ascii(const char *text) {
    for (; *text != '\0'; text++) {
        if (*text <= ' ' || *text > '~') {
            return false;
        }
    }
    return true;
}

bool client_endpoint_parse(const char *text, client_endpoint *endpoint, failure *why) {
    const char *rest = read_scheme(text, endpoint);
    bool valid = rest != NULL && strlen(text) < CLIENT_ADDRESS_SIZE && is_plain_ascii(text);

    if (valid) {
        size_t length = strcspn(rest, "/");
        bool has_path = rest[length] != '\0' && rest[length + 1] != '\0';

        text_copy(endpoint->written, sizeof endpoint->written, text);
        text_copy(endpoint->authority, length + 1, rest);
        text_copy(endpoint->path, sizeof endpoint->path, has_path ? rest + length : "/ws");
        valid = read_authority(endpoint) && (endpoint->websocket || !has_path);
    }
    return valid || failure_set(why,
                                "\"%s\" is not a server's address. Write HOST:PORT, "
                                "tls://HOST:PORT, ws://HOST:PORT/ws or wss://HOST:PORT/ws.",
                                text);
}

size_t client_endpoint_resolve(const client_endpoint *named, client_endpoint *found,
                               size_t count_max, failure *why) {
    char port[sizeof "-2147483648"];
    (void)snprintf(port, sizeof port, "%d", named->port);

    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *answers = NULL;
    int error = getaddrinfo(named->hostname, port, &hints, &answers);
    if (error != 0) {
        failure_set(why, "Cannot find the host %s: %s.", named->hostname, gai_strerror(error));
        return 0;
    }

    size_t count = 0;
    for (const struct addrinfo *at = answers; at != NULL && count < count_max; at = at->ai_next) {
        found[count] = *named;
        memcpy(&found[count].socket_address, at->ai_addr, at->ai_addrlen);
        count++;
    }
    freeaddrinfo(answers);
    return count;
}
