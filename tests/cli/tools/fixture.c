#include "tests/cli/tools/fixture.h"

#include "base/file.h"

server game;
program_result ran;
const char *tables;
static cJSON *parsed;

static const char *const files[][2] = {
    {"stats.csv", "id,name\natk,Attack\n"},
    {"params.csv", "id\npower\n"},
    {"pipelines.csv", "id\nplain\n"},
    {"effects.csv", "id,kind,pipeline,amount,condition\njab,hit,plain,source.atk * "
                    "skill.power,\ngamble,hit,plain,1000,chance(75%)\n"},
    {"units.csv", "id,name,kind,atk,speed,skills\nknight,Knight,hero,30,110,jab\ngambler,,hero,0,"
                  "110,gamble\nslime,Slime,,5,,jab\n"},
    {"waves.csv", "id,units\nslimes,slime\n"},
    {"stages.csv",
     "id,name,waves,round_cap,rewards\ncave,<b>Cave</b> & co,slimes,,gold: 5\ntoss,,slimes,1,\n"},
    {"items.csv", "id,name\ncharm,Charm\n"},
    {"game.csv", "id,starter_units,starter_assets\ngame,knight,charm: 1\n"},
};

void set_up(void) {
    server_prepare(&game);
    tables = write_game("tables", "100%");
}

void tear_down(void) {
    cJSON_Delete(parsed);
    program_result_free(&ran);
    server_end(&game);
}

static const char *join(const char *folder, const char *name) {
    char *path = memory_format("%s/%s", folder, name);
    const char *kept = arena_string(&game.pool, path);
    free(path);
    return kept;
}

const char *in_folder(const char *name) {
    return join(game.folder, name);
}

const char *write_game(const char *name, const char *power) {
    failure why;
    cr_assert(file_make_folder(in_folder(name), 0700, &why));
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        server_write(&game, join(name, files[i][0]), files[i][1]);
    }

    char *skills = memory_format(
        "id,name,slot,power,effects\njab,Jab,basic,%s,jab\ngamble,,basic,,gamble\n", power);
    server_write(&game, join(name, "skills.csv"), skills);
    free(skills);
    return in_folder(name);
}

void write_table(const char *name, const char *text) {
    server_write(&game, join("tables", name), text);
}

const char *run(int status, const char *const *arguments, const char *input) {
    program_result_free(&ran);
    ran = program_run(arguments, input);
    cr_assert_eq(ran.status, status, "exit %d:\n%s%s", ran.status, ran.output.data,
                 ran.errors.data);
    return arena_string(&game.pool, ran.output.data);
}

const cJSON *output_json(void) {
    failure why;
    cJSON_Delete(parsed);
    parsed = json_parse(slice_of(ran.output.data), JSON_DEPTH_MAX, &why);
    cr_assert_not_null(parsed, "%s", why.message);
    return parsed;
}

void expect_text(const char *text, const char *part) {
    cr_expect_not_null(strstr(text, part), "no \"%s\" in:\n%.900s", part, text);
}
