// One server with thousands of players: its memory, its latency, and its way back from a crash.

#include <signal.h>
#include <stdlib.h>
#include <time.h>

#include "base/memory.h"
#include "tests/bench/figures.h"
#include "tests/bench/load.h"
#include "tests/bench/server.h"

enum {
    HEARTBEAT_SECONDS = 15,
    IDLE_SECONDS = 4,
    TURNS_BEFORE_WEIGHING = 3,
    PLAY_SECONDS = 8,
    PATIENCE_LINES = 120,
    PERCENT = 100,
    TURN_MS_MAX = 3000,
};

// Adds the memory that a player costs to `key`.
static load *gather_idlers(server *host, load_plan plan, const char *const *flags, const char *key,
                           const bench_settings *settings) {
    size_t parties = (size_t)settings->players / BENCH_SEATS;
    server_start(host, settings, flags);
    double before = process_memory_bytes(&host->child);

    plan.port = plan.dialect == LOAD_WEBSOCKET ? host->web_port : host->tcp_port;
    plan.parties = parties;
    plan.stage = "training";
    load *crowd = load_gather(plan);
    load_idle(crowd, HEARTBEAT_SECONDS, 1);
    figures_add(key,
                (process_memory_bytes(&host->child) - before) / (double)(parties * BENCH_SEATS));
    return crowd;
}

void measure_tcp_crowd(const bench_settings *settings) {
    server host = {0};
    load *crowd =
        gather_idlers(&host, (load_plan){.dialect = LOAD_TCP}, NULL, "idle_tcp_bytes", settings);

    for (int64_t i = 0; i < settings->repeats; i++) {
        double began = clock_seconds(CLOCK_MONOTONIC);
        double cpu = process_cpu_seconds(&host.child);
        load_idle(crowd, HEARTBEAT_SECONDS, IDLE_SECONDS);
        figures_add("idle_cpu_percent", (process_cpu_seconds(&host.child) - cpu) * PERCENT /
                                            (clock_seconds(CLOCK_MONOTONIC) - began));
    }

    double before = process_memory_bytes(&host.child);
    double battles = load_play(crowd, TURNS_BEFORE_WEIGHING).turns / TURNS_BEFORE_WEIGHING;
    figures_add("battle_bytes", (process_memory_bytes(&host.child) - before) / battles);
    server_end(&host, crowd);
}

void measure_websocket_crowd(const bench_settings *settings) {
    server host = {0};
    load *crowd = gather_idlers(&host, (load_plan){.dialect = LOAD_WEBSOCKET}, NULL,
                                "idle_ws_bytes", settings);
    server_end(&host, crowd);
}

void measure_tls_crowd(const bench_settings *settings) {
    char *certificate = bench_path("certificate");
    char *key = bench_path("key");
    process maker = process_start(
        PROCESS_LOAD_CORE,
        ARGUMENTS("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
                  "-nodes", "-subj", "/CN=bench", "-addext", "subjectAltName=IP:127.0.0.1"),
        ARGUMENTS("-out", certificate, "-keyout", key), PROCESS_WITH_OUTPUT);
    if (!process_stop(&maker, 0)) {
        bench_fail("openssl made no certificate.");
    }

    failure why;
    load_plan plan = {.dialect = LOAD_TCP, .tls = client_tls_context_new(certificate, &why)};
    if (plan.tls == NULL) {
        bench_fail("%s", why.message);
    }
    server host = {0};
    load *crowd = gather_idlers(
        &host, plan, ARGUMENTS("--tls-cert", certificate, "--tls-key", key, "--idle-timeout", "1h"),
        "idle_tls_bytes", settings);
    server_end(&host, crowd);
    client_tls_context_free(plan.tls);
    free(certificate);
    free(key);
}

// Reads the bots' progress, a line a second, until all of them are in battles.
static void await_fighting(process *bots, const bench_settings *settings) {
    char *wanted = memory_format(" %d fighting", (int)settings->players);
    for (int i = 0; strstr(process_read_line(bots), wanted) == NULL; i++) {
        if (i == PATIENCE_LINES) {
            bench_fail("The bots are not all in battles: %s", bots->line);
        }
    }
    free(wanted);
}

static process start_bots(const server *host, const bench_settings *settings,
                          const char *const *flags) {
    char *address = memory_format("127.0.0.1:%d", host->tcp_port);
    char *players = memory_format("%d", (int)settings->players);
    process bots = process_start(PROCESS_LOAD_CORE,
                                 ARGUMENTS(settings->program, "bots", "--connect", address,
                                           "--players", players, "--script", "training", "--stage",
                                           "training", "--think", "1500ms,2500ms", "--json"),
                                 flags, PROCESS_WITH_OUTPUT);
    free(players);
    free(address);
    return bots;
}

static cJSON *finish_bots(process *bots) {
    cJSON *report = process_read_json(bots);
    if (json_integer_or(report, "errors", 1) != 0 || !process_stop(bots, 0)) {
        bench_fail("The bots met errors: %s",
                   cJSON_PrintUnformatted(json_member(report, "error_examples")));
    }
    return report;
}

static double number_in(const cJSON *object, const char *key) {
    return cJSON_GetNumberValue(json_member(object, key));
}

// Returns the bots' report, and the server's share of a core.
static cJSON *play_at_leisure(const bench_settings *settings, double *share) {
    server host = {0};
    server_start(&host, settings, NULL);
    process bots = start_bots(&host, settings, ARGUMENTS("--warmup", "10s", "--duration", "15s"));

    // This stretch lies inside the bots' own.
    sleep_seconds(12);
    double cpu = process_cpu_seconds(&host.child);
    sleep_seconds(PLAY_SECONDS);
    *share = (process_cpu_seconds(&host.child) - cpu) / PLAY_SECONDS;

    cJSON *report = finish_bots(&bots);
    server_end(&host, NULL);

    double turn_ms = TURN_MS_MAX + number_in(json_member(report, "latency_ms"), "p99");
    double rate = number_in(report, "turns_per_second");
    if (rate * turn_ms / 1000 * BENCH_SEATS < (double)settings->players) {
        bench_fail("At %.0f turns a second, not all of the bots were playing.", rate);
    }
    return report;
}

void measure_latency(const bench_settings *settings) {
    for (int64_t i = 0; i < settings->repeats; i++) {
        double share = 0;
        cJSON *report = play_at_leisure(settings, &share);
        figures_add("p99_ms", number_in(json_member(report, "latency_ms"), "p99"));
        figures_add("p50_ms", number_in(json_member(report, "latency_ms"), "p50"));
        figures_add("crowd_turns_per_s", number_in(report, "turns_per_second"));
        figures_add("crowd_cpu_percent", share * PERCENT);
        cJSON_Delete(report);
    }
}

// The battles play on first, so that each has steps to replay.
static void sample_recovery(const bench_settings *settings) {
    server host = {0};
    server_start(&host, settings, NULL);
    process bots = start_bots(&host, settings, ARGUMENTS("--duration", "0s"));
    await_fighting(&bots, settings);
    for (int i = 0; i < PLAY_SECONDS; i++) {
        process_read_line(&bots);
    }

    process_stop(&host.child, SIGKILL);
    double began = clock_seconds(CLOCK_MONOTONIC);
    server_start(&host, settings, NULL);
    double ready_seconds = clock_seconds(CLOCK_MONOTONIC) - began;
    figures_add("ready_s", ready_seconds);

    // Past the lines that were written meanwhile.
    for (int i = 0; i <= (int)ready_seconds + 1; i++) {
        process_read_line(&bots);
    }
    await_fighting(&bots, settings);
    kill(bots.pid, SIGINT);

    cJSON *report = finish_bots(&bots);
    if (json_integer_or(report, "resumes", 0) < settings->players) {
        bench_fail("Not every bot came back to its battle.");
    }
    figures_add("recovery_s", number_in(report, "longest_outage_ms") / 1000);
    cJSON_Delete(report);
    server_end(&host, NULL);
}

void measure_recovery(const bench_settings *settings) {
    for (int64_t i = 0; i < settings->repeats; i++) {
        sample_recovery(settings);
    }
}
