// A studio's backend, through the real API. It creates and resolves battles, gives and takes,
// repeats any of these at any time, and follows the feed of results. The build sends the API's
// answers here in place of a socket.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "tests/simulator/game.h"
#include "tests/simulator/simulation.h"

enum {
    ORDERS_MAX = 24,
    FEED = ORDERS_MAX, // The serial of an exchange that reads results. An order's is its index.
    ACT_EVERY_MS = 600,
    TEXT_SIZE = 256,
};

typedef enum order_kind {
    ORDER_BATTLE,
    ORDER_DUEL,
    ORDER_SWEEP,
    ORDER_GRANT,
    ORDER_DEDUCTION,
    ORDER_KINDS,
} order_kind;

typedef struct order {
    order_kind kind;
    char key[TEXT_SIZE]; // KIND/PLAYER/NUMBER, by which the audit finds what a player is owed.
    char path[TEXT_SIZE];
    char body[TEXT_SIZE];
    uint64_t made; // A digest of what its first 201 named, or 0.
} order;

struct backend {
    order orders[ORDERS_MAX];
    int order_count;
    int64_t acts_at_ms;

    char cursor[TEXT_SIZE];
    bool reading;
    buffer ended; // The ids that the feed has given, each with a space after it.
    int64_t ended_count;
};

void backend_begin(simulation *run) {
    run->studio = arena_new(run->pool, 1, sizeof *run->studio);
}

void backend_end(simulation *run) {
    buffer_free(&run->studio->ended);
}

static void call(simulation *run, uint64_t serial, net_request request, const char *key) {
    const net_header headers[] = {{"Authorization", "Bearer " BACKEND_TOKEN},
                                  {"Idempotency-Key", key}};
    request.headers = headers;
    request.header_count = key != NULL ? 2 : 1;
    request.peer = "the backend";
    simulation_trace(run, "backend > %s %s %s", request.path, request.query,
                     key != NULL ? key : "");
    admin_handle(run->server.api, &request, (net_exchange){(net *)run, serial});
}

static void read_feed(simulation *run) {
    char query[2 * TEXT_SIZE];
    (void)snprintf(query, sizeof query, "limit=3&after=%s", run->studio->cursor);
    run->studio->reading = true;
    call(run, FEED, (net_request){.method = "GET", .path = "/v1/results", .query = query}, NULL);
}

static void write_order(order *made, int number, const char *player, const char *other) {
    static const char *const names[] = {"battle", "duel", "sweep", "grant", "deduction"};
    (void)snprintf(made->key, TEXT_SIZE, "%s/%s/%d", names[made->kind], player, number);
    text_copy(made->path, TEXT_SIZE,
              made->kind == ORDER_SWEEP ? "/v1/battles/resolve" : "/v1/battles");

    if (made->kind >= ORDER_GRANT) {
        (void)snprintf(made->path, TEXT_SIZE, "/v1/players/%s/%ss", player, names[made->kind]);
        text_copy(made->body, TEXT_SIZE, "{\"items\":[{\"item\":\"" GAME_GIFT "\",\"count\":1}]}");
    } else if (made->kind == ORDER_DUEL) {
        (void)snprintf(made->body, TEXT_SIZE,
                       "{\"stage\":\"arena\",\"start_within\":2,"
                       "\"players\":[{\"id\":\"%s\"},{\"id\":\"%s\",\"side\":1}]}",
                       player, other);
    } else {
        (void)snprintf(
            made->body, TEXT_SIZE,
            "{\"stage\":\"glade\",\"charge_entry\":true,%s\"players\":[{\"id\":\"%s\"}]}",
            made->kind == ORDER_BATTLE ? "\"start_within\":2," : "", player);
    }
}

static void send_an_order(simulation *run) {
    struct backend *self = run->studio;
    const char *player = run->people[dice_below(&run->luck, run->weather.people)].id;
    const char *other = run->people[dice_below(&run->luck, run->weather.people)].id;
    bool is_new = self->order_count < ORDERS_MAX && player[0] != '\0' && other[0] != '\0' &&
                  dice_percent(&run->luck, 50);
    if (is_new) {
        self->orders[self->order_count].kind = dice_below(&run->luck, ORDER_KINDS);
        write_order(&self->orders[self->order_count], self->order_count, player, other);
        self->order_count++;
    }

    if (self->order_count > 0) {
        bool newest = is_new || dice_percent(&run->luck, 50);
        int index = newest ? self->order_count - 1 : dice_below(&run->luck, self->order_count);
        const order *sent = &self->orders[index];
        call(run, index,
             (net_request){"POST", sent->path, .query = "", .body = slice_of(sent->body)},
             sent->key);
    }
}

int64_t backend_due_ms(const simulation *run) {
    return run->server.serving ? run->studio->acts_at_ms : CORE_NEVER;
}

void backend_act(simulation *run) {
    struct backend *self = run->studio;
    bool hurries = dice_percent(&run->luck, 25);
    self->acts_at_ms = run->now_ms + (hurries ? 0 : dice_below(&run->luck, 2 * ACT_EVERY_MS));

    if (!run->calm && run->weather.has_backend && dice_percent(&run->luck, 70)) {
        send_an_order(run);
    } else if (!self->reading && (!run->calm || !backend_has_read_all(run))) {
        read_feed(run);
    }
}

bool backend_has_read_all(const simulation *run) {
    return run->studio->ended_count ==
           strtoll(audit_query(run, "SELECT count(*) FROM battles", NULL), NULL, 10);
}

void backend_check_storage(simulation *run) {
    run->studio->reading = false;
    for (int i = 0; i < run->studio->order_count; i++) {
        const order *sent = &run->studio->orders[i];
        REQUIRE(run,
                sent->made == 0 || audit_query(run, "SELECT 1 FROM idempotency_keys WHERE name = ?",
                                               sent->key, NULL) != NULL,
                "what was told is lost: the key %s", sent->key);
    }
}

static void hear_results(simulation *run, int status, const cJSON *page) {
    struct backend *self = run->studio;
    self->reading = false;
    REQUIRE(run, status == NET_HTTP_OK || status == NET_HTTP_UNAVAILABLE,
            "what was told is lost: the feed after %s", self->cursor);

    const cJSON *result = NULL;
    cJSON_ArrayForEach (result, json_member(page, "results")) {
        const char *battle = json_string_or(result, "battle", "");
        REQUIRE(run, strstr(buffer_text(&self->ended), battle) == NULL,
                "the feed gave the result of %s twice", battle);
        buffer_format(&self->ended, "%s ", battle);
        self->ended_count++;
        run->totals->results_read++;
    }
    if (status == NET_HTTP_OK) {
        text_copy(self->cursor, TEXT_SIZE, json_string_or(page, "next", ""));
    }
}

static void hear_answer(simulation *run, order *sent, int status, slice text, const cJSON *answer) {
    if (status != NET_HTTP_CREATED) {
        REQUIRE(run, sent->made == 0 || status == NET_HTTP_UNAVAILABLE,
                "%s was carried out, and then answered %d", sent->key, status);
        return;
    }

    uint64_t made = sent->kind >= ORDER_GRANT
                        ? digest_bytes(1, text.data, text.length)
                        : digest_text(1, json_string_or(answer, "battle", ""));
    REQUIRE(run, sent->made == 0 || sent->made == made, "%s was carried out twice", sent->key);
    REQUIRE(run, sent->kind != ORDER_SWEEP || json_member(answer, "result") != NULL,
            "%s was answered with no result", sent->key);

    tallies *totals = run->totals;
    int64_t *firsts[] = {&totals->backend_battles, &totals->backend_battles, &totals->sweeps,
                         &totals->grants, &totals->deductions};
    *(sent->made == 0 ? firsts[sent->kind] : &totals->repeated_orders) += 1;
    sent->made = made;
}

void backend_hear(net_exchange exchange, int status, slice text) {
    simulation *run = (simulation *)exchange.hub;
    simulation_trace(run, "backend < %d %.*s", status, (int)text.length, text.data);

    failure why;
    cJSON *answer = json_parse(text, JSON_DEPTH_MAX, &why);
    if (exchange.serial == FEED) {
        hear_results(run, status, answer);
    } else {
        hear_answer(run, &run->studio->orders[exchange.serial], status, text, answer);
    }
    cJSON_Delete(answer);
}
