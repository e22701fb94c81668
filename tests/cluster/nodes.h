// Real nodes on the private PostgreSQL of with_postgres.sh.
#pragma once

#include <criterion/criterion.h>
#include <signal.h>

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

void prepare_cluster(void);
void end_cluster(void);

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

// With the admin's token. `key` and `body` may be NULL.
PRINTF_LIKE(5)
http_answer call(server *node, const char *method, const char *key, const char *body,
                 const char *path, ...);

// Fails unless `turnstone doctor` finds the database sound.
void expect_sound_database(void);
