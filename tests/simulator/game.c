#include "tests/simulator/game.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/json_read.h"
#include "base/memory.h"
#include "battle/import.h"

#define MIGHT "\"might\", \"value\": \"1"

extern const file_set game_files;

char *game_tables(int edition) {
    char *tables = memory_string(game_files.files[0].data);
    strstr(tables, MIGHT)[strlen(MIGHT)] = (char)('1' + edition);
    return tables;
}

battle_pack *game_pack(int edition) {
    char *text = game_tables(edition);
    failure why;
    cJSON *tables = json_parse(slice_of(text), JSON_DEPTH_MAX, &why);
    table_set set = {0};
    table_problems problems = {0};
    tables_load_object(&set, tables, "game.json", &problems);

    battle_pack *pack = import_tables(&set, 1, (compiler_options){0}, &problems);
    if (pack == NULL) {
        buffer report = {0};
        table_problems_write_text(&problems, &report);
        (void)fputs(buffer_text(&report), stderr);
        abort();
    }

    table_problems_free(&problems);
    tables_free(&set);
    cJSON_Delete(tables);
    free(text);
    return pack;
}
