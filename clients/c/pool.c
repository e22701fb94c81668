#include "clients/c/pool.h"

#include <signal.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"

enum {
    ADDRESSES_PER_HOST_MAX = 8,
};

static bool add_servers(client_pool *pool, const client_endpoint *named, failure *why) {
    client_endpoint found[ADDRESSES_PER_HOST_MAX];
    size_t count = client_endpoint_resolve(named, found, COUNT_OF(found), why);
    if (count > CLIENT_SERVERS_MAX - pool->server_count) {
        return failure_set(why, "There are more than %d addresses.", CLIENT_SERVERS_MAX);
    }

    if (named->tls && pool->links.tls == NULL) {
        pool->links.tls = client_tls_context_new(pool->settings.authority_file, why);
        if (pool->links.tls == NULL) {
            return false;
        }
    }

    for (size_t i = 0; i < count; i++) {
        client_server *server = memory_new(1, sizeof *server);
        server->endpoint = found[i];
        pool->servers[pool->server_count++] = server;
    }
    return count > 0;
}

static bool add_configured_servers(client_pool *pool, failure *why) {
    char *list = memory_string(pool->settings.addresses);
    bool added = true;

    for (char *rest = list; added && rest != NULL;) {
        client_endpoint named = {0};
        added = client_endpoint_parse(strsep(&rest, ","), &named, why) &&
                add_servers(pool, &named, why);
    }
    free(list);
    pool->configured_count = pool->server_count;
    return added;
}

client_pool *client_pool_new(uv_loop_t *loop, const client_settings *settings, failure *why) {
    client_pool *pool = memory_new(1, sizeof *pool);
    pool->settings = *settings;
    pool->links.loop = loop;
    pool->links.callbacks = &client_session_link_callbacks;

    uint64_t now = uv_hrtime();
    memcpy(pool->jitter, &now, sizeof pool->jitter);
    (void)signal(SIGPIPE, SIG_IGN);

    if (!add_configured_servers(pool, why)) {
        client_pool_free(pool);
        return NULL;
    }
    return pool;
}

void client_pool_free(client_pool *pool) {
    for (size_t i = 0; i < pool->server_count; i++) {
        free(pool->servers[i]);
    }
    client_link_commons_free(&pool->links);
    arena_free(&pool->parsed);
    buffer_free(&pool->request);
    free(pool);
}

void client_pool_traffic(const client_pool *pool, uint64_t *received, uint64_t *sent) {
    *received = pool->links.bytes_received;
    *sent = pool->links.bytes_sent;
}

client_server *client_pool_follow(client_pool *pool, const client_server *origin,
                                  const cJSON *goodbye) {
    const client_endpoint *from = &origin->endpoint;
    const char *address = json_string_or(goodbye, from->websocket ? "web" : "tcp", "");
    client_endpoint named = {.tls = from->tls, .websocket = from->websocket};
    failure why;

    // The token is never taken from an encrypted connection to a plain one.
    if (!client_endpoint_parse(address, &named, &why) || (from->tls && !named.tls)) {
        return NULL;
    }

    for (size_t i = 0; i < pool->server_count; i++) {
        const client_endpoint *known = &pool->servers[i]->endpoint;
        if (text_equal(known->written, address) && known->tls == named.tls &&
            known->websocket == named.websocket) {
            return pool->servers[i];
        }
    }

    size_t first = pool->server_count;
    return add_servers(pool, &named, &why) ? pool->servers[first] : NULL;
}
