// The benchmarks: what their files share. docs/performance.md has the method.
#pragma once

#include <stdbool.h>

#include "base/buffer.h"

// The servers log as they do by default, to this file.
#define BENCH_LOG BENCH_BUILD_FOLDER "/bench.log"

enum {
    BENCH_SEATS = 5,
};

typedef struct bench_settings {
    const char *only;
    const char *load; // The only one to put a bystander under, or NULL.
    const char *program;
    const char *against; // Another build, or NULL.
    const char *scratch;
    int64_t parties; // In the comparisons of CPU.
    int64_t players; // On the crowded server.
    int64_t rounds;
    int64_t turns; // That each party plays in a round.
    int64_t repeats;
    bool quick;
    bool json;
} bench_settings;

// Says why, stops every child and exits: no figure is better than a wrong one.
PRINTF_LIKE(1) _Noreturn void bench_fail(const char *format, ...);

// Fails if SIGINT or SIGTERM has come.
void bench_heed_interrupt(void);

// A new path in the run's scratch folder, to free.
char *bench_path(const char *name);
void bench_remove(const char *path);

// Each adds samples to the figures that figures.c lists under it.
typedef void bench_measure(const bench_settings *settings);

// compare.c
bench_measure measure_turns, measure_churn, measure_colyseus, measure_players, measure_history,
    measure_rows, measure_json_turns, measure_paced, measure_against, measure_json_against;

// bytes.c
bench_measure measure_forest_bytes, measure_tower_bytes;

// engine.c
bench_measure measure_engine;

// crowd.c
bench_measure measure_tcp_crowd, measure_websocket_crowd, measure_tls_crowd, measure_latency,
    measure_recovery;

// ladder.c
bench_measure measure_ladder;

// bystander.c
bench_measure measure_bystander;
