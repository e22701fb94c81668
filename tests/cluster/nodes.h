// Real nodes on the private PostgreSQL of with_postgres.sh.
#pragma once

#include <criterion/criterion.h>
#include <signal.h>

#include "storage/operations/cluster.h"
#include "storage/storage.h"
#include "tests/cluster/proxy.h"
#include "tests/support/database.h"
#include "tests/support/http.h"

#define TOKEN "the-token-of-an-admin"
#define SUITE(name) TestSuite(name, .init = prepare_cluster, .fini = end_cluster, .timeout = 280)

enum {
    NODES_MAX = 3,
};

extern server nodes[NODES_MAX];
extern const char *cluster_url;

// Long enough that a loaded machine loses no node by accident, unless a test sets it.
extern const char *cluster_lease;

extern proxy cluster_proxy;

// The second also ends the proxy and the servers of database_make.
void prepare_cluster(void);
void end_cluster(void);

// A URL with one or two hosts: `second` may be 0. It lasts until the test ends.
const char *url_of_ports(int first, int second);

// Starts the proxy in front of the database.
const char *url_through_proxy(void);

// A node with no server around it, which has joined the cluster.
storage *open_node(int64_t lease_ms);
void renew_lease(storage *store);
bool adopt_node(storage *store, int64_t node);

// Commits the batch, and calls its callbacks.
void run_and_free(storage *store, storage_batch *batch);

// `flags` may be NULL. The second waits until each node knows of all.
void start_node(int index, const char *const *flags);
void start_nodes(int count, const char *const *flags);
void await_agreement(void);

// Waits until the query gives this number.
void await_query(int64_t wanted, const char *query);

// Expects `goodbye moved`, and returns the node that it names.
server *expect_move(client *leaving);

// The same, and logs in there.
client *follow(client *leaving);

// Logs in again through this node, following any move.
client *return_through(server *node, const client *earlier);

// The leader invites, and the member accepts. Returns the member's connection on the leader's node.
client *recruit_from_afar(client *leader, client *member);

typedef struct duel {
    client *players[2];
} duel;

// Ann and Bob log in and are matched in a ranked queue. Their first prompts stay unread.
duel begin_duel(server *node);

// Both log in again, and must find that nobody has played for them.
void return_to_duel(duel *fighting, server *node);

// Fails unless they make every move themselves, and the duel is rated once.
void finish_duel(duel *fighting);

// With the admin's token. `key` and `body` may be NULL.
PRINTF_LIKE(5)
http_answer call(server *node, const char *method, const char *key, const char *body,
                 const char *path, ...);

// Fails unless `turnstone doctor` finds the database sound.
void expect_sound_database(void);
