// What other players' load does to the turns of one who plays alone, under the default limits.

#include <math.h>
#include <poll.h>
#include <stdlib.h>

#include "base/json_write.h"
#include "base/memory.h"
#include "base/text.h"
#include "tests/bench/figures.h"
#include "tests/bench/nuisance.h"
#include "tests/bench/server.h"
#include "tests/bench/wire.h"

enum {
    TURNS_MAX = 64,
    TURNS_MIN = 5,
    THINK_MS_MIN = 50, // That of the rate limit.
    THINK_MS_SPREAD = 17,
    THINK_MS_STRIDE = 7,
    QUIET_SECONDS = 1,
    LOADED_SECONDS = 3,
    SLOW_LINK_BYTES_PER_SECOND = 1000000 / 8,
    MS_PER_SECOND = 1000,
};

static const char *const keys[] = {
    [NUISANCE_REPLAYS] = "bystander_in_replays", [NUISANCE_CATALOG] = "bystander_in_catalog",
    [NUISANCE_LOGINS] = "bystander_in_logins",   [NUISANCE_CHAT] = "bystander_in_chat",
    [NUISANCE_BATTLES] = "bystander_in_battles",
};

typedef struct bystander {
    wire connection;
    buffer command; // For the open prompt; empty until that has come.
} bystander;

typedef struct turn_times {
    double seconds[TURNS_MAX]; // In rising order.
    size_t count;
} turn_times;

static void write_command(buffer *out, const cJSON *prompt) {
    const cJSON *unit = cJSON_GetArrayItem(json_member(prompt, "units"), 0);
    const cJSON *skill = cJSON_GetArrayItem(json_member(unit, "skills"), 0);
    const cJSON *target = cJSON_GetArrayItem(json_member(skill, "targets"), 0);

    json_object(out, NULL);
    json_string(out, "type", "battle_action_send");
    json_string(out, "battle", json_string_or(prompt, "battle", ""));
    json_integer(out, "prompt", json_integer_or(prompt, "prompt", 0));
    json_array(out, "actions");
    json_object(out, NULL);
    json_integer(out, "unit", json_integer_or(unit, "unit", 0));
    json_string(out, "skill", json_string_or(skill, "skill", ""));
    json_integer(out, "target", (int64_t)cJSON_GetNumberValue(target));
    json_object_end(out);
    json_array_end(out);
    json_object_end(out);
}

static void take_message(void *owner, slice message) {
    bystander *self = owner;
    failure why;
    cJSON *parsed = json_parse(message, JSON_DEPTH_MAX, &why);
    const char *type = json_string_or(parsed, "type", "error");

    if (text_equal(type, "error") || text_equal(type, "goodbye")) {
        bench_fail("The bystander was told %.*s", (int)message.length, message.data);
    }
    if (text_equal(type, "battle_prompt")) {
        write_command(&self->command, parsed);
    }
    cJSON_Delete(parsed);
}

static void await_prompt(bystander *self) {
    self->command.length = 0;
    while (self->command.length == 0) {
        wire_read(&self->connection, take_message, self);
    }
}

// The time varies, so that turns do not fall into step with the load.
static void think(bystander *self, size_t turn) {
    double ends = clock_seconds(CLOCK_MONOTONIC) +
                  (double)(THINK_MS_MIN + turn * THINK_MS_STRIDE % THINK_MS_SPREAD) / MS_PER_SECOND;
    for (double left = 0; (left = ends - clock_seconds(CLOCK_MONOTONIC)) > 0;) {
        struct pollfd input = {.fd = self->connection.socket, .events = POLLIN};
        if (poll(&input, 1, (int)ceil(left * MS_PER_SECOND)) > 0) {
            wire_read(&self->connection, take_message, self);
        }
    }
    bench_heed_interrupt();
}

// A turn lasts from its command to the next prompt. `others` may be NULL.
static turn_times play_turns(bystander *self, double seconds, const nuisance *others) {
    turn_times times = {0};
    double ends = clock_seconds(CLOCK_MONOTONIC) + seconds;

    while (times.count < TURNS_MIN ||
           (times.count < TURNS_MAX && clock_seconds(CLOCK_MONOTONIC) < ends &&
            (others == NULL || !nuisance_is_over(others)))) {
        think(self, times.count);
        double began = clock_seconds(CLOCK_MONOTONIC);
        wire_send(&self->connection, buffer_slice(&self->command));
        await_prompt(self);
        double took = clock_seconds(CLOCK_MONOTONIC) - began;

        size_t at = times.count++;
        for (; at > 0 && times.seconds[at - 1] > took; at--) {
            times.seconds[at] = times.seconds[at - 1];
        }
        times.seconds[at] = took;
    }
    return times;
}

// Adds a sample to the load's own figure, and returns it.
static double measure_load(nuisance_kind kind, const bench_settings *settings) {
    char *tables = nuisance_write_tables();
    server host = {.limited = true};
    server_start(&host, settings, ARGUMENTS("--content", tables, "--reconnect-window", "100ms"));

    wire_origin origin = {1, kind == NUISANCE_CHAT ? SLOW_LINK_BYTES_PER_SECOND : 0};
    bystander player = {.connection = wire_open_from(origin, host.tcp_port)};
    wire_send(&player.connection,
              slice_of("{\"type\":\"login\",\"protocol\":1,\"name\":\"Ann\"}\n"
                       "{\"type\":\"battle_start_send\",\"stage\":\"training\"}"));
    await_prompt(&player);

    turn_times quiet = play_turns(&player, QUIET_SECONDS, NULL);
    nuisance others = nuisance_start(kind, host.tcp_port);
    turn_times loaded = play_turns(&player, LOADED_SECONDS, &others);
    nuisance_stop(&others);

    double ratio = loaded.seconds[loaded.count / 2] / quiet.seconds[quiet.count / 2];
    figures_add(keys[kind], ratio);
    if (kind != NUISANCE_CHAT) {
        figures_add("bystander_quiet_ms", quiet.seconds[quiet.count / 2] * MS_PER_SECOND);
    }
    figures_add("bystander_longest_ms", loaded.seconds[loaded.count - 1] * MS_PER_SECOND);

    wire_close(&player.connection);
    buffer_free(&player.command);
    server_end(&host, NULL);
    free(tables);
    return ratio;
}

void measure_bystander(const bench_settings *settings) {
    for (int64_t i = 0; i < (settings->quick ? 1 : settings->repeats); i++) {
        double worst = 0;
        for (nuisance_kind kind = 0; kind < NUISANCE_KINDS; kind++) {
            if (settings->load == NULL ||
                text_equal(keys[kind] + strlen("bystander_in_"), settings->load)) {
                worst = fmax(worst, measure_load(kind, settings));
            }
        }
        if (worst == 0) {
            bench_fail("There is no load \"%s\".", settings->load);
        }
        if (settings->load == NULL) {
            figures_add("bystander_over_quiet", worst);
        }
    }
}
