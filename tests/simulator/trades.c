// Players who draw gems, and send any of their draws again at any time, on any connection.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/json_write.h"
#include "base/text.h"
#include "tests/simulator/simulation.h"

enum {
    TRADES_MAX = 60,
    TIMES_MAX = 3,
};

typedef struct trade {
    const person *maker;
    char key[ID_SIZE];
    int times;
    uint64_t told; // A digest of what its first `ok` said had dropped, or 0.
} trade;

struct trades {
    trade all[TRADES_MAX];
    int count;
};

void trades_begin(simulation *run) {
    run->market = arena_new(run->pool, 1, sizeof *run->market);
}

static const trade *choose_trade(simulation *run, const person *maker) {
    struct trades *self = run->market;
    const trade *latest = NULL;
    for (int i = 0; i < self->count; i++) {
        bool is_chosen = self->all[i].maker == maker && dice_percent(&run->luck, 70);
        latest = is_chosen ? &self->all[i] : latest;
    }
    if (self->count == TRADES_MAX || (latest != NULL && dice_percent(&run->luck, 50))) {
        return latest;
    }

    trade *added = &self->all[self->count];
    *added = (trade){maker, .times = 1 + dice_below(&run->luck, TIMES_MAX)};
    (void)snprintf(added->key, sizeof added->key, "%d", self->count++);
    return added;
}

void trades_send(connection *line) {
    // One who hurried their first login may have made a second account, which is not audited.
    bool is_own = line->player[0] != '\0' && text_equal(line->player, line->owner->id);
    const trade *sent = is_own ? choose_trade(line->run, line->owner) : NULL;
    if (sent == NULL) {
        return;
    }

    buffer out = {0};
    buffer_format(&out,
                  "{\"type\":\"exchange_make\",\"id\":%" PRId64
                  ",\"exchange\":\"gem\",\"key\":\"%s\",\"times\":%d}",
                  ++line->requests, sent->key, sent->times);
    line->trade = sent->told != 0 ? line->requests : line->trade;
    network_send(line, buffer_slice(&out));
    buffer_free(&out);
}

void trades_hear(connection *line, const cJSON *message) {
    simulation *run = line->run;
    const char *key = json_string_or(message, "key", NULL);
    if (key == NULL) {
        const char *code = json_string_or(message, "code", "");
        REQUIRE(run,
                json_integer_or(message, "id", -1) != line->trade ||
                    text_equal(code, "unavailable") || text_equal(code, "rate_limited"),
                "an exchange of %s was made, and then refused as %s", line->player, code);
        return;
    }

    buffer dropped = {0};
    json_tree(&dropped, NULL, json_member(message, "dropped"));
    json_tree(&dropped, NULL, json_member(message, "gained"));
    uint64_t digest = digest_bytes(1, dropped.data, dropped.length);
    buffer_free(&dropped);

    trade *made = &run->market->all[strtol(key, NULL, 10)];
    REQUIRE(run, made->told == 0 || made->told == digest, "exchange %s was made twice", key);
    *(made->told == 0 ? &run->totals->exchanges : &run->totals->repeated_exchanges) += 1;
    made->told = digest;
}

int64_t trades_count(const simulation *run, const char *player) {
    int64_t times = 0;
    for (const trade *each = run->market->all; each < run->market->all + run->market->count;
         each++) {
        if (!text_equal(each->maker->id, player)) {
            continue;
        }
        bool is_stored = audit_query(run, "SELECT 1 FROM exchanges WHERE player = ? AND name = ?",
                                     player, each->key, NULL) != NULL;
        REQUIRE(run, is_stored || each->told == 0, "what was told is lost: exchange %s", each->key);
        times += is_stored ? each->times : 0;
    }
    return times;
}
