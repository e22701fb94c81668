// What the compact encoding saves. A party of five on a new server plays ten battles, choosing
// skills at random. Every byte that they receive is set against the JSON of the same messages.
#include <stdlib.h>

#include "base/text.h"
#include "clients/c/client.h"
#include "tests/bench/figures.h"
#include "tests/bench/server.h"

enum {
    BATTLES = 10,
    PATIENCE_MS = 120000,
};

typedef struct player {
    struct party *party;
    client *session;
    char *id;
} player;

typedef struct party {
    const char *stage;
    player seats[BENCH_SEATS];
    int online;
    int joined;
    int ends; // Those that any seat has heard of.
    size_t json_bytes;
    unsigned short luck[3];
    uv_loop_t loop;
} party;

static void count_as_json(player *self, const cJSON *message) {
    buffer line = {0};
    json_tree(&line, NULL, message);
    self->party->json_bytes += line.length + 1;
    buffer_free(&line);
}

static void on_reply(void *owner, const cJSON *reply, const char *note) {
    (void)note;
    count_as_json(owner, reply);
}

static void ask(player *self, const char *type, const char *key, const char *value) {
    json_string(client_request(self->session, type), key, value);
    client_ask(self->session, on_reply, NULL);
}

static void on_online(void *owner, const cJSON *reply) {
    player *self = owner;
    party *group = self->party;
    count_as_json(self, reply);
    self->id = memory_string(json_string_or(json_member(reply, "player"), "id", ""));
    if (++group->online < BENCH_SEATS) {
        return;
    }
    for (size_t i = 1; i < BENCH_SEATS; i++) {
        ask(group->seats, "party_invite_send", "player", group->seats[i].id);
    }
}

static const cJSON *any_of(party *group, const cJSON *list) {
    int count = cJSON_GetArraySize(list);
    return count > 0 ? cJSON_GetArrayItem(list, (int)(nrand48(group->luck) % count)) : NULL;
}

// Items are left alone, since two units may not spend the last one.
static bool is_worth_choosing(const cJSON *skill) {
    const char *aim = json_string_or(skill, "aim", "");
    return json_member(skill, "disabled") == NULL && json_member(skill, "item") == NULL &&
           !text_equal(json_string_or(skill, "skill", ""), "flee") &&
           text_has_word("none unit", aim);
}

static void write_action(party *group, buffer *out, const cJSON *choices) {
    const cJSON *chosen = NULL;
    long offered = 0;
    JSON_EACH (skill, json_member(choices, "skills")) {
        chosen = is_worth_choosing(skill) && nrand48(group->luck) % ++offered == 0 ? skill : chosen;
    }

    json_object(out, NULL);
    json_tree(out, "unit", json_member(choices, "unit"));
    json_tree(out, "skill", json_member(chosen, "skill"));
    json_tree(out, "target", any_of(group, json_member(chosen, "targets")));
    json_object_end(out);
}

static void answer(player *self, const cJSON *prompt) {
    if (json_first(json_member(prompt, "units")) == NULL) {
        return;
    }
    buffer *out = client_request(self->session, "battle_action_send");
    json_tree(out, "battle", json_member(prompt, "battle"));
    json_tree(out, "prompt", json_member(prompt, "prompt"));
    json_array(out, "actions");
    JSON_EACH (choices, json_member(prompt, "units")) {
        write_action(self->party, out, choices);
    }
    json_array_end(out);
    client_tell(self->session);
}

static void on_push(void *owner, const char *type, const cJSON *message) {
    player *self = owner;
    party *group = self->party;
    count_as_json(self, message);

    bool starts = false;
    if (text_equal(type, "party_invite_recv")) {
        ask(self, "party_accept_send", "player", group->seats[0].id);
    } else if (text_equal(type, "party_accept_recv")) {
        starts = ++group->joined == BENCH_SEATS - 1;
    } else if (text_equal(type, "battle_prompt")) {
        answer(self, message);
    } else if (text_equal(type, "battle_end_sync")) {
        starts = ++group->ends % BENCH_SEATS == 0;
    }

    if (group->ends == BATTLES * BENCH_SEATS) {
        uv_stop(&group->loop);
    } else if (starts) {
        ask(group->seats, "battle_start_send", "stage", group->stage);
    }
}

static void on_offline(void *owner, const client_loss *loss) {
    (void)owner;
    bench_fail("A player was cut off: %s.", loss->message);
}

static void on_refused(void *owner, const char *request, const cJSON *error) {
    (void)owner;
    (void)request;
    bench_fail("The server said: %s", json_string_or(error, "message", ""));
}

static void on_garbled(void *owner, const char *problem) {
    (void)owner;
    bench_fail("The server's stream is wrong: %s.", problem);
}

// Returns the bytes that were received.
static double play(party *group, int port) {
    static const client_callbacks callbacks = {on_online,  on_offline, on_push,
                                               on_refused, on_garbled, NULL};
    char *address = memory_format("127.0.0.1:%d", port);
    client_settings settings = {
        .addresses = address, .heartbeat_ms = PATIENCE_MS, .callbacks = &callbacks};
    failure why;
    uv_loop_init(&group->loop);
    client_pool *pool = client_pool_new(&group->loop, &settings, &why);
    if (pool == NULL) {
        bench_fail("%s", why.message);
    }

    for (player *seat = group->seats; seat < group->seats + BENCH_SEATS; seat++) {
        *seat = (player){.party = group, .session = client_new(pool, seat)};
        client_identify(seat->session, CLIENT_BY_NAME, "Juniper");
        client_connect(seat->session, 0);
    }
    uv_run(&group->loop, UV_RUN_DEFAULT);

    uint64_t received = 0;
    client_pool_traffic(pool, &received, &(uint64_t){0});
    for (player *seat = group->seats; seat < group->seats + BENCH_SEATS; seat++) {
        client_free(seat->session);
        free(seat->id);
    }
    uv_run(&group->loop, UV_RUN_DEFAULT);
    client_pool_free(pool);
    uv_loop_close(&group->loop);
    free(address);
    return (double)received;
}

static void measure_stage(const bench_settings *settings, const char *stage, const char *ratio_key,
                          const char *bytes_key) {
    for (int64_t i = 0; i < settings->repeats; i++) {
        server ours = {0};
        party group = {.stage = stage, .luck = {(unsigned short)i}};
        server_start(&ours, settings, NULL);
        double received = play(&group, ours.tcp_port);
        server_end(&ours, NULL);

        figures_add(ratio_key, received / (double)group.json_bytes);
        figures_add(bytes_key, received / (BATTLES * BENCH_SEATS));
    }
}

void measure_forest_bytes(const bench_settings *settings) {
    measure_stage(settings, "forest", "forest_bytes_over_json", "forest_player_bytes");
}

void measure_tower_bytes(const bench_settings *settings) {
    measure_stage(settings, "tower", "tower_bytes_over_json", "tower_player_bytes");
}
