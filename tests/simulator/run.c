#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/simulator/disk.h"
#include "tests/simulator/simulation.h"

enum {
    PLAY_MS = 30000,
    ANSWERS_DUE_MS = 15000,
    WIND_DOWN_MS = 1200000,        // Longer than chat is kept for reports.
    RESULT_RETENTION_MS = 3600000, // Longer than any run, and far shorter than a jump of the clock.
    ROUNDS_PER_INSTANT_MAX = 100000,
};

static VPRINTF_LIKE(2) void print_line(const simulation *run, const char *format,
                                       va_list arguments) {
    buffer line = {0};
    buffer_vformat(&line, format, arguments);
    (void)fprintf(stderr, "seed %" PRIu64 " at %" PRId64 " ms: %s\n", run->seed, run->now_ms,
                  buffer_text(&line));
    buffer_free(&line);
}

void simulation_trace(const simulation *run, const char *format, ...) {
    if (run->options.trace) {
        va_list arguments;
        va_start(arguments, format);
        print_line(run, format, arguments);
        va_end(arguments);
    }
}

void simulation_fail(const simulation *run, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line(run, format, arguments);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

static int one_of(dice *luck, int first, int second, int third) {
    return (const int[]){first, second, third}[dice_below(luck, 3)];
}

// A statement each, since C leaves the order of an initializer's calls to the compiler.
static void choose_climate(simulation *run) {
    dice *luck = &run->luck;
    climate *weather = &run->weather;
    weather->people = dice_between(luck, 3, PEOPLE_MAX);
    weather->pause_ms = one_of(luck, 600, 1500, 3000);
    weather->latency_ms = one_of(luck, 0, 20, 300);
    weather->commit_ms = one_of(luck, 1, 30, 200);
    weather->slow_commit_percent = one_of(luck, 0, 0, 2);
    weather->commit_fault_percent = one_of(luck, 0, 1, 3);
    weather->mishap_every_ms = one_of(luck, 2000, 5000, 20000);
    weather->has_backend = dice_percent(luck, 50);
    weather->clock_jumps = dice_percent(luck, 40);
    people_choose_habits(run);

    core_settings *settings = &run->server.settings;
    settings->turn_timeout_ms = one_of(luck, 300, 1000, 3000);
    settings->reconnect_window_ms = one_of(luck, 500, 3000, 8000);
    settings->invite_timeout_ms = one_of(luck, 500, 5000, 5000);
    settings->login_timeout_ms = one_of(luck, 200, 2000, 2000);
    settings->idle_timeout_ms = one_of(luck, 2000, 8000, 8000);
    settings->party_size = one_of(luck, 2, 3, 5);
    settings->replay_retention_ms = one_of(luck, 0, 0, 5000);
    settings->result_retention_ms = RESULT_RETENTION_MS;
    settings->rate_limit = one_of(luck, 0, 1000, 1000);
    settings->guests_per_address = 1000;
    settings->guests = true;
}

static int64_t earlier_of(int64_t left_ms, int64_t right_ms) {
    return left_ms < right_ms ? left_ms : right_ms;
}

// What is sent to a paused process waits.
static int64_t once_resumed(const simulation *run, int64_t due_ms) {
    return due_ms > run->server.resumes_at_ms ? due_ms : run->server.resumes_at_ms;
}

// Whatever is due at one instant happens in a random order, which is where races come from.
static void run_until(simulation *run, int64_t end_ms) {
    for (int rounds = 0;; rounds++) {
        const int64_t due_ms[] = {machine_due_ms(run), once_resumed(run, network_due_ms(run)),
                                  once_resumed(run, backend_due_ms(run)), people_due_ms(run)};
        int64_t next_ms =
            earlier_of(earlier_of(due_ms[0], due_ms[1]), earlier_of(due_ms[2], due_ms[3]));
        if (next_ms > end_ms) {
            run->now_ms = end_ms;
            return;
        }
        if (next_ms > run->now_ms) {
            run->now_ms = next_ms;
            rounds = 0;
        }
        REQUIRE(run, rounds < ROUNDS_PER_INSTANT_MAX, "the server is busy without end");

        static void (*const actors[])(simulation *) = {machine_act, network_act, backend_act,
                                                       people_act};
        int turn = dice_below(&run->luck, COUNT_OF(actors));
        if (due_ms[turn] <= run->now_ms) {
            actors[turn](run);
        }
    }
}

static void wind_down(simulation *run) {
    run->calm = true;
    run_until(run, run->now_ms + ANSWERS_DUE_MS);
    for (connection *line = run->connections; line != NULL; line = line->next) {
        REQUIRE(run, line->closed || line->replies == line->requests,
                "request %" PRId64 " was never answered", line->replies + 1);
        network_drop(line);
    }

    int64_t limit_ms = run->now_ms + WIND_DOWN_MS;
    while (!audit_is_idle(run) && run->now_ms < limit_ms) {
        run_until(run, run->now_ms + 1000);
    }
}

uint64_t simulation_run(uint64_t seed, simulation_options options, tallies *totals) {
    arena pool = {0};
    simulation run = {
        .seed = seed, .options = options, .luck = {seed}, .totals = totals, .pool = &pool};
    run.luck.state = dice_roll(&run.luck);
    disk_erase();
    choose_climate(&run);
    witness_begin(&run);
    backend_begin(&run);
    trades_begin(&run);

    while (run.now_ms < PLAY_MS) {
        run_until(&run, run.now_ms + dice_below(&run.luck, 2 * run.weather.mishap_every_ms));
        machine_suffer_mishap(&run);
    }
    wind_down(&run);
    audit_finally(&run);

    machine_crash(&run, false);
    witness_end(&run);
    backend_end(&run);
    for (size_t i = 0; i < PEOPLE_MAX; i++) {
        cJSON_Delete(run.people[i].prompt);
    }
    arena_free(&pool);
    disk_erase();
    return run.transcript;
}
