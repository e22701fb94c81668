#include "tests/durability/fixture.h"

#include <sqlite3.h>

#include "base/file.h"
#include "tests/simulator/game.h"
#include "tests/support/sql_functions.h"

server real;

static cJSON *reports;

void set_up(void) {
    server_prepare(&real);
    reports = cJSON_CreateArray();
}

void tear_down(void) {
    server_end(&real);
    cJSON_Delete(reports);
}

static const char *keep(char *text) {
    const char *kept = arena_string(&real.pool, text);
    free(text);
    return kept;
}

void serve_tables(const char *tables) {
    failure why;
    cJSON *all = json_parse(slice_of(tables), JSON_DEPTH_MAX, &why);
    cr_assert(all != NULL && file_make_folder(path_in_folder("game"), 0700, &why), "%s",
              why.message);
    for (const cJSON *rows = all->child; rows != NULL; rows = rows->next) {
        server_write(&real, keep(memory_format("game/%s.json", rows->string)),
                     keep(cJSON_PrintUnformatted(rows)));
    }
    cJSON_Delete(all);
    server_start(&real, ARGUMENTS("--content", path_in_folder("game")));
}

void serve_game(int edition) {
    serve_tables(keep(game_tables(edition)));
}

void begin_world(world *game) {
    game->folder = real.data;
    game->tables = keep(game_tables(0));
    world_start(game);
}

const char *start_battle(client *leader, const char *stage) {
    skip_unread(leader);
    return text_at(ask_ok(leader, "battle_start_send", "'stage':'%s'", stage), "battle");
}

const char *play(client *player, const char *stage) {
    const char *battle = start_battle(player, stage);
    fight(&player, 1);
    return battle;
}

int64_t play_to_step(client *player, int64_t step) {
    const cJSON *prompt = expect_last(player, "battle_prompt");
    while (integer_at(prompt, "prompt") <= step) {
        answer(player, prompt);
        prompt = expect(player, "battle_prompt");
    }
    return integer_at(prompt, "prompt") - 1;
}

const char *path_in_folder(const char *name) {
    return keep(memory_format("%s/%s", real.folder, name));
}

slice read_whole_file(const char *path) {
    buffer bytes = {0};
    failure why;
    cr_assert(file_read(path, 1 << 26, &bytes, &why), "%s", why.message);
    slice kept = {arena_copy(&real.pool, buffer_text(&bytes), bytes.length), bytes.length};
    buffer_free(&bytes);
    return kept;
}

const char *run_expecting(int status, const char *const *arguments) {
    program_result result = program_run(arguments, NULL);
    const char *said = keep(memory_format("%s%s", result.output.data, result.errors.data));
    cr_assert_eq(result.status, status, "%s exited with %d: %s", arguments[0], result.status, said);
    program_result_free(&result);
    return said;
}

const cJSON *run_for_json(int status, const char *const *arguments) {
    const char *said = run_expecting(status, arguments);
    failure why;
    cJSON *report = json_parse(slice_of(said), JSON_DEPTH_MAX, &why);
    cr_assert_not_null(report, "%s: %s", why.message, said);
    cJSON_AddItemToArray(reports, report);
    return report;
}

void expect_text(const char *text, const char *part) {
    cr_expect_not_null(strstr(text, part), "no \"%s\" in: %s", part, text);
}

static int keep_first_column(void *value, int count, char **columns, char **names) {
    (void)count;
    (void)names;
    *(int64_t *)value = columns[0] != NULL ? strtoll(columns[0], NULL, 10) : 0;
    return 0;
}

int64_t on_database(const char *format, ...) {
    buffer statements = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&statements, format, arguments);
    va_end(arguments);

    sqlite3 *db = NULL;
    int64_t value = 0;
    cr_assert_eq(sqlite3_open(path_in_folder("data/" STORAGE_FILE_NAME), &db), SQLITE_OK);
    sqlite3_busy_timeout(db, 60000);
    sql_functions_add(db);
    cr_assert_eq(sqlite3_exec(db, buffer_text(&statements), keep_first_column, &value, NULL),
                 SQLITE_OK, "%s", sqlite3_errmsg(db));
    sqlite3_close(db);
    buffer_free(&statements);
    return value;
}
