// Limits on connections: in all, for each address, and by open files.
#include <stdlib.h>
#include <sys/resource.h>
#include <uthash.h>
#include <utlist.h>

#include "base/log.h"
#include "base/memory.h"
#include "server/net/hub.h"

enum {
    FILES_MAX = 1024 * 1024, // Linux's usual ceiling, for when the hard limit is infinite.
    OTHER_FILES = 64,        // The database, the loop, the log, and files being reloaded.
    REFUSED_MAX = 128,       // Beyond this the oldest is not waited for.
};

typedef struct address_count {
    uint64_t group;
    int64_t connections;
    UT_hash_handle hh;
} address_count;

// The hub stays below the limit, so that newcomers can be told, and the database can open files.
int64_t admission_find_room(void) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);

    struct rlimit raised = {limit.rlim_max < FILES_MAX ? limit.rlim_max : FILES_MAX,
                            limit.rlim_max};
    if (raised.rlim_cur > limit.rlim_cur && setrlimit(RLIMIT_NOFILE, &raised) == 0) {
        limit = raised;
    }

    int64_t files = (int64_t)(limit.rlim_cur < INT32_MAX ? limit.rlim_cur : INT32_MAX);
    int64_t reserved = OTHER_FILES + REFUSED_MAX + NET_HTTP_CONNECTIONS_MAX;
    return files > 2 * reserved ? files - reserved : files / 2;
}

static int64_t *socket_count(const net_connection *connection) {
    net *hub = connection->hub;

    if (connection->refused) {
        return &hub->refused_sockets;
    }
    return connection->listener->kind == LISTENER_HTTP ? &hub->http_sockets : &hub->player_sockets;
}

static net_connection **socket_list(const net_connection *connection) {
    return connection->refused ? &connection->hub->refused : &connection->hub->admitted;
}

static void enlist(net_connection *connection) {
    net_connection **list = socket_list(connection);

    DL_APPEND(*list, connection);
    *socket_count(connection) += 1;
}

static void warn_of_refusal(const net_connection *connection, const char *reason) {
    if (hub_may_warn(connection->hub)) {
        char address[NET_ADDRESS_SIZE];
        ip_format(connection->address, address);
        log_warn("refused %s on %s: %s", address, connection->listener->bound, reason);
    }
}

static void refuse(net_connection *connection, const char *reason) {
    net *hub = connection->hub;

    // The oldest may have arrived in this very turn, so its owner gets the chance to tell it.
    if (hub->refused_sockets == REFUSED_MAX) {
        net_connection *oldest = hub->refused;
        player_report(oldest);
        net_flush(oldest);
        connection_destroy(oldest);
    }

    connection->refused = true;
    hub->statistics.refused++;
    enlist(connection);
    warn_of_refusal(connection, reason);
}

static bool count_by_address(net_connection *connection) {
    net *hub = connection->hub;
    if (hub->settings.connections_per_address_max == 0) {
        return true;
    }

    uint64_t group = ip_group(connection->address);
    address_count *count = NULL;
    HASH_FIND(hh, hub->addresses, &group, sizeof group, count);
    if (count == NULL) {
        count = memory_new(1, sizeof *count);
        count->group = group;
        HASH_ADD(hh, hub->addresses, group, sizeof group, count);
    } else if (count->connections >= hub->settings.connections_per_address_max) {
        return false;
    }

    count->connections++;
    connection->counted = count;
    return true;
}

void admission_enter(net_connection *connection) {
    net *hub = connection->hub;
    bool is_player = connection->listener->kind != LISTENER_HTTP;
    int64_t limit = is_player ? hub->settings.connections_max : NET_HTTP_CONNECTIONS_MAX;

    if (*socket_count(connection) >= limit) {
        refuse(connection, "the server is full");
    } else if (is_player && !ip_ranges_contain(&hub->proxies, connection->address) &&
               !count_by_address(connection)) {
        refuse(connection, "too many connections from one address");
    } else {
        enlist(connection);
    }
}

void admission_forward(net_connection *connection, ip_address client) {
    connection->address = client;

    if (!connection->refused && connection->counted == NULL && !count_by_address(connection)) {
        admission_leave(connection);
        refuse(connection, "too many connections from one address");
    }
}

void admission_leave(net_connection *connection) {
    net_connection **list = socket_list(connection);
    DL_DELETE(*list, connection);
    *socket_count(connection) -= 1;

    address_count *count = connection->counted;
    connection->counted = NULL;
    if (count != NULL && --count->connections == 0) {
        HASH_DEL(connection->hub->addresses, count);
        free(count);
    }
}
