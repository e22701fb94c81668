// The real program under bots that check all they are told: killed again and again, or left to run.
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "tests/durability/fixture.h"
#include "tests/simulator/dice.h"
#include "tests/support/http.h"

enum {
    POLL_US = 20000,
    KILL_WITHIN_US = 300000,
    START_WITHIN_US = 60000,
    WAL_BYTES_MAX = 16 * 1024 * 1024,
    SOAK_SAMPLES = 20,
};

TestSuite(crowd, .init = set_up, .fini = tear_down);

static const char *setting(const char *variable, const char *fallback) {
    return getenv(variable) != NULL ? getenv(variable) : fallback;
}

static program start_bots(const char *script, const char *count) {
    return program_start(ARGUMENTS("bots", "--connect", real.address, "--script", script,
                                   "--players", count, "--duration", "0s", "--checks", "on",
                                   "--progress=off", "--json"));
}

// Returns their report, to release with cJSON_Delete.
static cJSON *stop_bots(program bots) {
    kill(bots.pid, SIGINT);
    program_result result = program_finish(bots);
    cr_assert_eq(result.status, 0, "%s%s", result.output.data, result.errors.data);

    failure why;
    cJSON *report = json_parse(buffer_slice(&result.output), JSON_DEPTH_MAX, &why);
    cr_expect_gt(integer_at(report, "steps_checked"), 0);
    printf("%s", result.output.data);
    program_result_free(&result);
    return report;
}

static void await_metric(const char *name, double least) {
    for (time_t limit = time(NULL) + 120; http_metric(&real, name) < least; usleep(POLL_US)) {
        cr_assert_lt(time(NULL), limit, "%s stays below %.0f", name, least);
    }
}

static void kill_while_starting(dice *luck) {
    program starting =
        program_start(ARGUMENTS("serve", "--data", real.data, "--listen", real.address, "--web",
                                "off", "--admin", "off", "--rate-limit", "0"));
    usleep(dice_below(luck, START_WITHIN_US));
    kill(starting.pid, SIGKILL);
    program_result result = program_finish(starting);
    cr_assert_eq(result.status, 128 + SIGKILL, "%s", result.errors.data);
    program_result_free(&result);
}

Test(crowd, kills_at_random_moments_lose_nothing_and_pay_nothing_twice) {
    const char *bot_count = setting("TURNSTONE_TEST_BOTS", "20");
    long kills = strtol(setting("TURNSTONE_TEST_KILLS", "5"), NULL, 10);
    dice luck = {(uint64_t)time(NULL)};
    server_start(&real, NULL);
    program bots = start_bots("modes", bot_count);

    for (long i = 0; i < kills; i++) {
        await_metric("turnstone_turns_total", strtod(bot_count, NULL) / 2);
        usleep(dice_below(&luck, KILL_WITHIN_US));
        cr_assert_eq(server_stop(&real, SIGKILL), 128 + SIGKILL);
        if (i % 4 == 0) {
            kill_while_starting(&luck);
        }
        server_start(&real, NULL);
    }

    await_metric("turnstone_battles_ended_total", 2);
    run_expecting(0, ARGUMENTS("backup", "--data", real.data, path_in_folder("busy.db")));
    run_expecting(0, ARGUMENTS("doctor", "--data", path_in_folder("busy.db")));
    cJSON *report = stop_bots(bots);
    cr_expect_gt(integer_at(report, "resumes"), 0);
    cr_expect_gt(integer_at(report, "profiles_checked"), 0);
    cJSON_Delete(report);

    run_expecting(0, ARGUMENTS("doctor", "--data", real.data));
    cr_expect_eq(on_database("SELECT count(*) FROM battles WHERE outcome = 'aborted'"), 0);
}

static int64_t file_bytes(const char *name) {
    struct stat status;
    cr_assert_eq(stat(path_in_folder(name), &status), 0);
    return status.st_size;
}

// A short retention keeps pruning at work.
Test(crowd, under_churn_memory_is_flat_and_the_wal_is_bounded) {
    long seconds = strtol(setting("TURNSTONE_TEST_SOAK", "0"), NULL, 10);
    if (seconds == 0) {
        cr_skip_test("set TURNSTONE_TEST_SOAK to a number of seconds");
    }
    server_start(&real, ARGUMENTS("--replay-retention", "60s", "--result-retention", "60s",
                                  "--reconnect-window", "6s"));
    program bots = start_bots("churn", setting("TURNSTONE_TEST_BOTS", "200"));

    double resident[SOAK_SAMPLES] = {0};
    for (int sample = 0; sample < SOAK_SAMPLES; sample++) {
        int64_t wal_bytes = 0;
        for (long tenth = 0; tenth < seconds * 10 / SOAK_SAMPLES; tenth++) {
            usleep(100000);
            int64_t now = file_bytes("data/" STORAGE_FILE_NAME "-wal");
            wal_bytes = now > wal_bytes ? now : wal_bytes;
        }
        resident[sample] = http_metric(&real, "turnstone_resident_memory_bytes");
        printf("%4ld s: resident %.0f KiB, WAL %" PRId64 " KiB, database %" PRId64 " KiB\n",
               seconds * (sample + 1) / SOAK_SAMPLES, resident[sample] / 1024, wal_bytes / 1024,
               file_bytes("data/" STORAGE_FILE_NAME) / 1024);
        cr_expect_lt(wal_bytes, WAL_BYTES_MAX);
    }

    cr_expect_lt(resident[SOAK_SAMPLES - 1], resident[SOAK_SAMPLES / 2 - 1] * 1.05);
    cJSON_Delete(stop_bots(bots));
    run_expecting(0, ARGUMENTS("doctor", "--data", real.data));
}
