// Backups, the doctor, and databases that are damaged.
#include <fcntl.h>
#include <glob.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/durability/fixture.h"

#define BACKUP(...) ARGUMENTS("backup", "--data", real.data, __VA_ARGS__)
#define DOCTOR ARGUMENTS("doctor", "--data", real.data)

enum {
    PAGE_BYTES = 8192,
};

TEST_SUITE(upkeep);

// Leaves a finished battle, a party, and a live battle past its first step.
static client *make_history(void) {
    serve_game(0);
    client *ann = server_login(&real, "Ann");
    play(ann, "glade");
    ask_ok(ann, "party_add_bot", NULL);
    start_battle(ann, "cave");
    play_to_step(ann, 2);
    return ann;
}

static void overwrite_table(const char *table) {
    int64_t page = on_database("SELECT rootpage FROM sqlite_schema WHERE name = '%s'", table);
    char noise[PAGE_BYTES];
    memset(noise, 0x5a, sizeof noise);

    int file = open(path_in_folder("data/" STORAGE_FILE_NAME), O_WRONLY);
    cr_assert_eq(pwrite(file, noise, sizeof noise, (page - 1) * PAGE_BYTES), PAGE_BYTES);
    close(file);
}

Test(upkeep, a_backup_of_a_live_server_is_one_private_file_that_plays_on) {
    client *ann = make_history();
    int64_t step = integer_at(ask_ok(ann, "battle_get", NULL), "state.step");
    const char *copy = path_in_folder("monday.db");
    const cJSON *report = run_for_json(0, BACKUP("--json", copy));
    ask_ok(ann, "battle_leave", NULL);

    struct stat status;
    cr_assert_eq(stat(copy, &status), 0);
    cr_expect_eq(status.st_mode & 077, 0);
    cr_expect_eq(status.st_size, integer_at(report, "bytes"));
    run_expecting(0, ARGUMENTS("doctor", "--data", copy));
    cr_expect_neq(access(path_in_folder("monday.db-wal"), F_OK), 0);

    server_stop(&real, SIGKILL);
    folder_remove(real.data);
    run_expecting(0, ARGUMENTS("backup", "--data", copy, path_in_folder("data/")));
    serve_game(0);
    client *again = server_return(&real, ann);
    cr_expect_eq(integer_at(expect(again, "battle_start_sync"), "step"), step);
    cr_expect_eq(size_at(expect(again, "party_sync"), "party.members"), 2);
}

Test(upkeep, a_folder_or_a_database_that_came_open_to_others_is_made_private) {
    const char *database = path_in_folder("data/" STORAGE_FILE_NAME);
    struct stat status;
    cr_assert(mkdir(real.data, 0755) == 0 && chmod(real.data, 0755) == 0);
    serve_game(0);
    cr_expect(stat(real.data, &status) == 0 && (status.st_mode & 0777) == 0700);

    server_stop(&real, SIGTERM);
    cr_assert_eq(chmod(database, 0644), 0);
    serve_game(0);
    cr_expect(stat(database, &status) == 0 && (status.st_mode & 0777) == 0600);
}

Test(upkeep, a_backup_destroys_nothing) {
    make_history();
    const char *other = server_write(&real, "other", "precious");
    expect_text(run_expecting(1, BACKUP(other)), "--force");
    cr_expect_str_eq(read_whole_file(other).data, "precious");
    run_expecting(0, BACKUP("--force", other));

    expect_text(run_expecting(1, BACKUP("--force", real.data)), "the database itself");
    expect_text(run_expecting(1, ARGUMENTS("backup", "--data", other, "--force", real.data)),
                "a server may be using it");
    expect_text(run_expecting(1, BACKUP(path_in_folder("no/such/folder"))), "No such file");
    run_expecting(0, DOCTOR);
}

Test(upkeep, a_backup_refuses_a_link_to_a_file_and_follows_one_to_a_folder) {
    make_history();
    const char *older = server_write(&real, "monday.db", "precious");
    const char *latest = path_in_folder("latest.db");
    cr_assert_eq(symlink(older, latest), 0);
    expect_text(run_expecting(1, BACKUP("--force", latest)), "is a symbolic link");
    cr_expect_str_eq(read_whole_file(older).data, "precious");
    cr_expect_str_eq(read_whole_file(latest).data, "precious");

    cr_assert_eq(mkdir(path_in_folder("far"), 0700), 0);
    cr_assert_eq(symlink("far", path_in_folder("near")), 0);
    run_expecting(0, BACKUP(path_in_folder("near")));
    run_expecting(0, ARGUMENTS("doctor", "--data", path_in_folder("far")));
}

static size_t count_drafts(void) {
    glob_t found;
    glob(path_in_folder(".turnstone-draft-*"), 0, NULL, &found);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

Test(upkeep, a_backup_leaves_the_server_its_free_space) {
    make_history();
    const char *copy = path_in_folder("monday.db");
    expect_text(run_expecting(1, BACKUP("--min-free-disk", "900000GiB", copy)), "MiB free, but");
    cr_expect_neq(access(copy, F_OK), 0);
    cr_expect_eq(count_drafts(), 0);
}

Test(upkeep, a_backup_that_a_signal_ends_halfway_leaves_no_draft) {
    make_history();
    program_result result =
        command_run("prlimit",
                    ARGUMENTS("--fsize=65536", "--core=0", TURNSTONE_PROGRAM, "backup", "--data",
                              real.data, path_in_folder("monday.db")),
                    NULL);
    cr_expect_eq(result.status, 128 + SIGXFSZ, "%s", result.errors.data);
    cr_expect_eq(count_drafts(), 0);
    program_result_free(&result);
}

Test(upkeep, a_backup_removes_the_draft_of_one_that_was_killed_and_not_of_one_that_runs) {
    make_history();
    const char *killed = server_write(&real, ".turnstone-draft-killed", "half");
    int running = open(server_write(&real, ".turnstone-draft-going1", "half"), O_RDWR | O_CLOEXEC);
    cr_assert_eq(flock(running, LOCK_EX), 0);

    run_expecting(0, BACKUP(path_in_folder("monday.db")));
    cr_expect_neq(access(killed, F_OK), 0);
    cr_expect_eq(count_drafts(), 1);
    close(running);
}

// The game has no ranked queue, so the standing is put in afterwards.
static void kill_with_history(void) {
    make_history();
    server_stop(&real, SIGKILL);
    on_database("INSERT INTO standings (player, queue, season, rating, battles, hidden_until) "
                "SELECT id, 'duel', 0, 1200, 1, 0 FROM players");
}

Test(upkeep, the_doctor_passes_what_a_kill_leaves) {
    kill_with_history();

    const cJSON *report = run_for_json(0, ARGUMENTS("doctor", "--data", real.data, "--json"));
    cr_expect(boolean_at(report, "ok"));
    const cJSON *check = NULL;
    cJSON_ArrayForEach (check, at(report, "checks")) {
        cr_expect_gt(integer_at(check, "examined"), 0, "%s", text_at(check, "check"));
    }
}

Test(upkeep, the_doctor_names_each_thing_that_is_wrong) {
    kill_with_history();

    const char *const harms[][2] = {
        {"UPDATE balances SET amount = amount + 1 WHERE asset = 'gold'", "gold, but the ledger"},
        {"INSERT INTO ledger SELECT 'b', id, 'reward', 'gold', 5, 0 FROM players",
         "not in their history"},
        {"UPDATE variables SET amount = 1000000000000000", "has 1000000000000000 marks"},
        {"UPDATE variables SET name = name || ':slime#9'", "but no such unit"},
        {"UPDATE variables SET marks = 'soon'", "are damaged"},
        {"UPDATE variables SET name = name || ':'", "with the key"},
        {"UPDATE variables SET player = 'gone' || player", "has variables but no account"},
        {"DELETE FROM rating_counts", "but counts 0"},
        {"DELETE FROM history", "has lost battle"},
        {"UPDATE parties SET state = x'00'", "would drop it"},
        {"UPDATE steps SET hash = 1 WHERE id IN (SELECT last_step FROM live_battles)",
         "is not the stored one"},
        {"UPDATE packs SET source = '{'", "do not compile"},
        {"INSERT INTO live_battles (id, seats) SELECT battles.id, x'0100000000' FROM battles "
         "WHERE ended_at IS NOT NULL",
         "is in both"},
        {"UPDATE live_battles SET seats = x''", "its seats are damaged"},
        {"DELETE FROM live_battles", "neither live nor ended"},
    };
    for (size_t i = 0; i < COUNT_OF(harms); i++) {
        on_database("%s", harms[i][0]);
        expect_text(run_expecting(1, DOCTOR), harms[i][1]);
    }
}

Test(upkeep, damage_to_any_page_is_refused_untouched_and_never_backed_up) {
    make_history();
    server_stop(&real, SIGTERM);
    overwrite_table("tokens");
    slice before = read_whole_file(path_in_folder("data/" STORAGE_FILE_NAME));

    const char *said = run_expecting(1, ARGUMENTS("serve", "--data", real.data, "--listen",
                                                  "127.0.0.1:0", "--web", "off", "--admin", "off"));
    expect_text(said, "restore a backup");
    expect_text(run_expecting(1, DOCTOR), "FAILED  integrity");
    expect_text(run_expecting(1, BACKUP(path_in_folder("copy.db"))), "damaged");
    cr_expect_neq(access(path_in_folder("copy.db"), F_OK), 0);

    slice after = read_whole_file(path_in_folder("data/" STORAGE_FILE_NAME));
    cr_expect(after.length == before.length && memcmp(after.data, before.data, after.length) == 0);
}
