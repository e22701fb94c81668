#include "tests/cluster/nodes.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"

enum {
    FLAGS_MAX = 32,
    POLL_MS = 20,
    POLLS_MAX = 3000,
};

server nodes[NODES_MAX];
const char *cluster_url;
const char *cluster_lease = "20s";
proxy cluster_proxy;

static arena urls;

void prepare_cluster(void) {
    cluster_url = database_prepare();
    cr_assert_not_null(cluster_url, "run this under tests/cluster/with_postgres.sh");
}

void end_cluster(void) {
    for (int i = 0; i < NODES_MAX; i++) {
        if (nodes[i].folder[0] != '\0') {
            server_end(&nodes[i]);
        }
    }
    proxy_stop(&cluster_proxy);
    database_control("clean");
    arena_free(&urls);
}

const char *url_of_ports(int first, int second) {
    buffer url = {0};
    buffer_format(&url, "postgresql://turnstone@127.0.0.1:%d", first);
    if (second != 0) {
        buffer_format(&url, ",127.0.0.1:%d", second);
    }
    buffer_append_text(&url, "/postgres");

    const char *kept = arena_string(&urls, buffer_text(&url));
    buffer_free(&url);
    return kept;
}

const char *url_through_proxy(void) {
    proxy_start(&cluster_proxy, database_port());
    return url_of_ports(cluster_proxy.port, 0);
}

void run_and_free(storage *store, storage_batch *batch) {
    failure why;
    cr_assert(storage_run(store, batch, &why), "%s", why.message);
    storage_batch_complete(batch);
    storage_batch_free(batch);
}

void renew_lease(storage *store) {
    storage_batch *batch = storage_batch_new();
    storage_batch_force_commit(batch);
    run_and_free(store, batch);
}

storage *open_node(int64_t lease_ms) {
    failure why;
    storage *store =
        storage_open((storage_options){.url = cluster_url, .lease_ms = lease_ms}, &why);
    cr_assert_not_null(store, "%s", why.message);
    renew_lease(store);
    return store;
}

static void note_transfer(void *adopted, const void *transfer) {
    *(bool *)adopted = transfer != NULL;
}

bool adopt_node(storage *store, int64_t node) {
    bool adopted = false;
    storage_batch *batch = storage_batch_new();
    storage_node_adopt(batch, node, "parcel", 1, (storage_callback){note_transfer, &adopted});
    run_and_free(store, batch);
    return adopted;
}

void start_node(int index, const char *const *flags) {
    const char *token_file = server_write(&nodes[index], "token", TOKEN "\n");
    const char *all[FLAGS_MAX] = {"--database",  cluster_url,          "--lease",
                                  cluster_lease, "--admin-token-file", token_file};
    for (size_t count = 6; flags != NULL && *flags != NULL; count++) {
        cr_assert_lt(count + 1, FLAGS_MAX);
        all[count] = *flags++;
    }
    server_start(&nodes[index], all);
}

void await_agreement(void) {
    int running = 0;
    for (int i = 0; i < NODES_MAX; i++) {
        running += nodes[i].pid != 0 ? 1 : 0;
    }

    for (int i = 0, polls = 0; i < NODES_MAX; i++) {
        while (nodes[i].pid != 0 && http_metric(&nodes[i], "turnstone_cluster_nodes") != running) {
            cr_assert_lt(polls++, POLLS_MAX, "node %d does not see %d nodes", i, running);
            poll(NULL, 0, POLL_MS);
        }
    }
}

void start_nodes(int count, const char *const *flags) {
    for (int i = 0; i < count; i++) {
        start_node(i, flags);
    }
    await_agreement();
}

void await_query(int64_t wanted, const char *query) {
    for (int polls = 0; database_query(query) != wanted; polls++) {
        cr_assert_lt(polls, POLLS_MAX, "%s never gave %ld", query, (long)wanted);
        poll(NULL, 0, POLL_MS);
    }
}

server *expect_move(client *leaving) {
    const cJSON *goodbye = expect(leaving, "goodbye");
    cr_assert_str_eq(text_at(goodbye, "reason"), "moved", "%s", text_at(goodbye, "reason"));

    server *node = nodes;
    while (node < nodes + NODES_MAX && !text_equal(node->address, text_at(goodbye, "tcp"))) {
        node++;
    }
    cr_assert_lt(node, nodes + NODES_MAX, "no node is at %s", text_at(goodbye, "tcp"));
    cr_assert_eq(strtol(strchr(text_at(goodbye, "web"), ':') + 1, NULL, 10), node->web_port);
    return node;
}

client *follow(client *leaving) {
    return server_return(expect_move(leaving), leaving);
}

// The request behind the login is answered only where the player lives.
client *return_through(server *node, const client *earlier) {
    client *again = server_return(node, earlier);
    say(again, "{'type':'stage_list','id':999}");
    while (!again->closed && strstr(buffer_text(&again->transcript), "\"stages\"") == NULL) {
        again->wait(again);
    }
    return again->closed ? return_through(expect_move(again), earlier) : again;
}

client *recruit_from_afar(client *leader, client *member) {
    ask_ok(leader, "party_invite_send", "'player':'%s'", member->id);
    expect(member, "party_invite_recv");
    ask_ok(member, "party_accept_send", "'player':'%s'", leader->id);
    return follow(member);
}

// A challenge would not be rated. Both wait on one node, so neither is moved.
duel begin_duel(server *node) {
    duel fighting = {{server_login(node, "Ann"), server_login(node, "Bob")}};
    say(fighting.players[0], "{'type':'match_join','queue':'duel'}");
    say(fighting.players[1], "{'type':'match_join','queue':'duel'}");
    for (int i = 0; i < 2; i++) {
        expect(fighting.players[i], "battle_start_sync");
    }
    ask_ok(fighting.players[0], "profile_get", NULL);
    return fighting;
}

void return_to_duel(duel *fighting, server *node) {
    for (int i = 0; i < 2; i++) {
        fighting->players[i] = return_through(node, fighting->players[i]);
        cr_expect_eq(integer_at(expect(fighting->players[i], "battle_start_sync"), "step"), 0);
    }
}

void finish_duel(duel *fighting) {
    fight(fighting->players, 2);
    const char *seen = buffer_text(&fighting->players[0]->transcript);
    cr_expect_not_null(strstr(seen, "\"by\":\"player\""));
    cr_expect_null(strstr(seen, "\"by\":\"timeout\""));
    cr_expect_null(strstr(seen, "\"by\":\"ai\""));
    cr_expect_eq(database_query("SELECT sum(battles) FROM ratings"), 2);
    expect_sound_database();
}

http_answer call(server *node, const char *method, const char *key, const char *body,
                 const char *path, ...) {
    buffer target = {0};
    va_list arguments;
    va_start(arguments, path);
    buffer_vformat(&target, path, arguments);
    va_end(arguments);

    buffer header = {0};
    if (key != NULL) {
        buffer_format(&header, "Idempotency-Key: %s\r\n", key);
    }
    http_answer answer = http_ask(node, (http_request){method, TOKEN, buffer_text(&header), body},
                                  "%s", buffer_text(&target));
    buffer_free(&header);
    buffer_free(&target);
    return answer;
}

void expect_sound_database(void) {
    program_result result = program_run(ARGUMENTS("doctor", "--database", cluster_url), NULL);
    cr_expect_eq(result.status, 0, "%s%s", result.output.data, result.errors.data);
    program_result_free(&result);
}
