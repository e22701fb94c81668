#include "tests/bench/figures.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/json_write.h"
#include "base/memory.h"
#include "base/text.h"

enum {
    DECIMALS = 3,
    THOUSAND = 1000,
};

typedef struct figure {
    const char *key;
    bench_measure *measure;
    double limit; // What it must reach, or 0 if it only explains another.
    double aim;
    double *samples; // In rising order.
    size_t count;
} figure;

// Those of one measure are together.
static figure figures[] = {
    {"forest_bytes_over_json", measure_forest_bytes, .limit = 0.12, .aim = 0.06},
    {"forest_player_bytes", .measure = measure_forest_bytes},
    {"tower_bytes_over_json", measure_tower_bytes, .limit = 0.15, .aim = 0.08},
    {"tower_player_bytes", .measure = measure_tower_bytes},
    {"turn_cpu_over_floor", measure_turns, .limit = 1.9, .aim = 1.4},
    {"turn_cpu_us", .measure = measure_turns},
    {"turn_floor_cpu_us", .measure = measure_turns},
    {"turn_bytes", .measure = measure_turns},
    {"turn_floor_bytes", .measure = measure_turns},
    {"churn_cpu_over_floor", measure_churn, .limit = 2.5, .aim = 2},
    {"churn_cpu_us", .measure = measure_churn},
    {"churn_floor_cpu_us", .measure = measure_churn},
    {"churn_bytes", .measure = measure_churn},
    {"churn_floor_bytes", .measure = measure_churn},
    {"json_cpu_over_floor", .measure = measure_json_turns},
    {"json_cpu_us", .measure = measure_json_turns},
    {"json_bytes", .measure = measure_json_turns},
    {"colyseus_over_ours", measure_colyseus, .limit = 3.5, .aim = 5},
    {"colyseus_cpu_us", .measure = measure_colyseus},
    {"websocket_cpu_us", .measure = measure_colyseus},
    {"colyseus_bytes", .measure = measure_colyseus},
    {"websocket_bytes", .measure = measure_colyseus},
    {"engine_over_showdown", measure_engine, .limit = 220, .aim = 2000},
    {"engine_actions_per_s", .measure = measure_engine},
    {"showdown_moves_per_s", .measure = measure_engine},
    {"bystander_over_quiet", measure_bystander, .limit = 3, .aim = 1.5},
    {"bystander_in_replays", .measure = measure_bystander},
    {"bystander_in_catalog", .measure = measure_bystander},
    {"bystander_in_logins", .measure = measure_bystander},
    {"bystander_in_chat", .measure = measure_bystander},
    {"bystander_in_battles", .measure = measure_bystander},
    {"bystander_quiet_ms", .measure = measure_bystander},
    {"bystander_longest_ms", .measure = measure_bystander},
    {"p99_ms", measure_latency, .limit = 50, .aim = 10},
    {"p50_ms", .measure = measure_latency},
    {"crowd_turns_per_s", .measure = measure_latency},
    {"crowd_cpu_percent", .measure = measure_latency},
    {"paced_cpu_over_floor", measure_paced, .limit = 2.5, .aim = 1.5},
    {"paced_cpu_us", .measure = measure_paced},
    {"paced_floor_cpu_us", .measure = measure_paced},
    {"paced_bytes", .measure = measure_paced},
    {"paced_floor_bytes", .measure = measure_paced},
    {"paced_cpu_percent", .measure = measure_paced},
    {"idle_tcp_bytes", measure_tcp_crowd, .limit = 3000, .aim = 1000},
    {"idle_cpu_percent", measure_tcp_crowd, .limit = 3, .aim = 1},
    {"battle_bytes", measure_tcp_crowd, .limit = 20000, .aim = 12000},
    {"idle_ws_bytes", measure_websocket_crowd, .limit = 12000, .aim = 4000},
    {"idle_tls_bytes", measure_tls_crowd, .limit = 16000, .aim = 8000},
    {"recovery_s", measure_recovery, .limit = 5, .aim = 2},
    {"ready_s", measure_recovery, .limit = 1, .aim = 0.5},
    {"cpu_at_10x_players", .measure = measure_players},
    {"cpu_at_10x_history", .measure = measure_history},
    {"stored_bytes_per_battle", measure_history, .limit = 6000, .aim = 3000},
    {"cpu_at_10x_rows", .measure = measure_rows},
    {"rank_at_100x_players", measure_ladder, .limit = 2, .aim = 1.2},
    {"rank_cpu_us", .measure = measure_ladder},
    {"turn_cpu_over_other", .measure = measure_against},
    {"churn_cpu_over_other", .measure = measure_against},
    {"json_turn_cpu_over_other", .measure = measure_json_against},
    {"json_churn_cpu_over_other", .measure = measure_json_against},
};

static figure *find(const char *key, failure *why) {
    text_suggestion suggestion = {.word = key};
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        if (text_equal(figures[i].key, key)) {
            return &figures[i];
        }
        text_suggest(&suggestion, figures[i].key);
        if (suggestion.best == NULL && strstr(figures[i].key, key) != NULL) {
            suggestion.best = figures[i].key;
        }
    }

    failure_set(why, "No figure is called \"%s\"; try \"%s\", or see docs/performance.md.", key,
                suggestion.best != NULL ? suggestion.best : figures[0].key);
    return NULL;
}

bool figures_measure(const char *keys, const bench_settings *settings, failure *why) {
    bool wanted[COUNT_OF(figures)] = {false};
    char *list = keys != NULL ? memory_string(keys) : NULL;
    bool known = true;

    for (char *rest = list; rest != NULL && known;) {
        const figure *named = find(strsep(&rest, ","), why);
        known = named != NULL;
        wanted[known ? named - figures : 0] = true;
    }
    free(list);

    for (size_t i = 0; i < COUNT_OF(figures) && known; i++) {
        bool is_against =
            figures[i].measure == measure_against || figures[i].measure == measure_json_against;
        if (is_against && settings->against == NULL && wanted[i]) {
            return failure_set(why, "%s needs --against.", figures[i].key);
        }
        if ((keys == NULL ? !is_against : wanted[i]) && figures[i].count == 0) {
            (void)fprintf(stderr, "bench: measuring %s\n", figures[i].key);
            figures[i].measure(settings);
        }
    }
    return known;
}

void figures_add(const char *key, double sample) {
    failure why = {0};
    figure *self = find(key, &why);
    if (self == NULL || !isfinite(sample)) {
        bench_fail("%s cannot be %g. %s", key, sample, why.message);
    }

    self->samples = memory_resize(self->samples, self->count + 1, sizeof sample);
    size_t at = self->count++;
    for (; at > 0 && self->samples[at - 1] > sample; at--) {
        self->samples[at] = self->samples[at - 1];
    }
    self->samples[at] = sample;
}

static double median_of(const figure *self) {
    return (self->samples[(self->count - 1) / 2] + self->samples[self->count / 2]) / 2;
}

static int decimals_for(double value) {
    if (value < 1) {
        return DECIMALS;
    }
    if (value < 10) {
        return 2;
    }
    return value < 100 ? 1 : 0;
}

static void write_verdict(const figure *self, buffer *out) {
    double sign = self->aim < self->limit ? 1 : -1;
    const char *verdict = sign * median_of(self) <= sign * self->aim ? "meets the aim" : "within";
    buffer_format(out, " %7g %7g  %s", self->limit, self->aim,
                  sign * median_of(self) <= sign * self->limit ? verdict : "OUTSIDE");
}

void figures_write_text(buffer *out) {
    buffer_format(out, "%-24s %9s %9s %9s %4s %7s %7s\n", "", "median", "least", "most", "of",
                  "limit", "aim");

    for (const figure *self = figures; self < figures + COUNT_OF(figures); self++) {
        if (self->count == 0) {
            continue;
        }
        int decimals = decimals_for(median_of(self));
        buffer_format(out, "%-24s %9.*f %9.*f %9.*f %4zu", self->key, decimals, median_of(self),
                      decimals, self->samples[0], decimals, self->samples[self->count - 1],
                      self->count);
        if (self->limit > 0) {
            write_verdict(self, out);
        }
        buffer_append_byte(out, '\n');
    }
}

static void write_number(buffer *out, const char *key, double value) {
    json_decimal(out, key, llround(value * THOUSAND), DECIMALS);
}

void figures_write_json(buffer *out) {
    json_object(out, NULL);
    for (const figure *self = figures; self < figures + COUNT_OF(figures); self++) {
        if (self->count > 0) {
            write_number(out, self->key, median_of(self));
        }
    }

    json_object(out, "spread");
    for (const figure *self = figures; self < figures + COUNT_OF(figures); self++) {
        if (self->count > 0) {
            json_object(out, self->key);
            write_number(out, "least", self->samples[0]);
            write_number(out, "most", self->samples[self->count - 1]);
            json_integer(out, "samples", (int64_t)self->count);
            json_object_end(out);
        }
    }
    json_object_end(out);
    json_object_end(out);
    buffer_append_byte(out, '\n');
}
