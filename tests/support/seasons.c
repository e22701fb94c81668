#include "tests/support/seasons.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/json_read.h"
#include "base/memory.h"

// clang-format off
static const char fixed_tables[] = "{"
    "'game':[{'id':'game','starter_units':['knight']}],"
    "'pipelines':[{'id':'plain'}],"
    "'skills':[{'id':'jab','slot':'basic','effects':[{'kind':'hit','pipeline':'plain','amount':10}]}],"
    "'units':[{'id':'knight','kind':'hero','skills':['jab']},{'id':'owl','kind':'pet'}],"
    "'stages':[{'id':'pit','turn_seconds':86400}],"
    "'queues':[{'id':'casual','stage':'pit'},"
    "  {'id':'duel','stage':'pit','ranked':true,'window':9000,'seasons':['s1','s2','s3']}],"
    "'season_rewards':[{'id':'first','rank':1,'min_battles':0,'assets':{'gold':500,'owl':1}},"
    "  {'id':'keen','top_percent':100,'assets':{'gold':7}},"
    "  {'id':'half','top_percent':50,'min_battles':0,'assets':{'gold':50}}],"
    "'seasons':[";
// clang-format on

char *seasons_tables(int64_t first_end_unix_ms, int64_t length_ms) {
    buffer text = {0};
    buffer_append_text(&text, fixed_tables);
    for (int i = 0; i < 3; i++) {
        char moment[32];
        struct tm parts;
        time_t end = (first_end_unix_ms + i * length_ms) / 1000;
        cr_assert_gt(strftime(moment, sizeof moment, "%FT%TZ", gmtime_r(&end, &parts)), 0);
        buffer_format(&text, "{'id':'s%d','ends':'%s','rewards':['first','half','keen']}%s", i + 1,
                      moment, i < 2 ? "," : "]}");
    }

    char *tables = memory_string(buffer_text(&text));
    buffer_free(&text);
    return tables;
}

void seasons_write_tables(const char *folder, int64_t first_end_unix_ms, int64_t length_ms) {
    char *text = seasons_tables(first_end_unix_ms, length_ms);
    for (char *quote = strchr(text, '\''); quote != NULL; quote = strchr(quote, '\'')) {
        *quote = '"';
    }

    cJSON *tables = cJSON_Parse(text);
    JSON_EACH (table, tables) {
        char *path = memory_format("%s/%s.json", folder, table->string);
        char *rows = cJSON_PrintUnformatted(table);
        FILE *file = fopen(path, "w");
        cr_assert(file != NULL && fputs(rows, file) >= 0 && fclose(file) == 0);
        cJSON_free(rows);
        free(path);
    }
    cJSON_Delete(tables);
    free(text);
}
