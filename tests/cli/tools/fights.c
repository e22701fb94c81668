#include "tests/cli/tools/fights.h"

const char *write_json(const char *name, const char *text) {
    char *json = arena_string(&game.pool, text);
    for (char *mark = strchr(json, '\''); mark != NULL; mark = strchr(mark, '\'')) {
        *mark = '"';
    }
    return server_write(&game, name, json);
}

const char *write_fight(const char *name, const char *members) {
    char *text = memory_format(
        "{'content':false,'stage':{'mode':'turns'},'tables':{"
        "'stats':[{'id':'atk'},{'id':'def'}],"
        "'pipelines':[{'id':'blow','steps':[{'id':'armour',"
        "  'amount':'event.amount * 100 / (100 + target.def)'}]}],"
        "'statuses':[{'id':'rallied','modifiers':[{'stat':'atk','kind':'percent','value':'50%%'}]},"
        "  {'id':'spiteful','triggers':[{'id':'spite','on':'damage','condition':'chance(50%%)',"
        "   'effects':[{'kind':'hit','pipeline':'blow','amount':7,'target':'event.source'}]}]}],"
        "'skills':[{'id':'wait','slot':'other','aim':'none'},"
        "  {'id':'rally','aim':'none','effects':[{'kind':'apply','status':'rallied'}]},"
        "  {'id':'attack','slot':'basic',"
        "   'effects':[{'kind':'hit','pipeline':'blow','amount':'source.atk'}]}]},"
        "'allies':[{'id':'hero','atk':20,'speed':110,'skills':'attack, rally'}],"
        "'monsters':[{'id':'ogre','def':25,'skills':'wait','passives':'spiteful'}],%s}",
        members);
    const char *path = write_json(name, text);
    free(text);
    return path;
}

static const char *squeezed(const char *text) {
    char *copy = arena_string(&game.pool, text);
    size_t length = 0;
    for (; *text != '\0'; text++) {
        if (*text != ' ' || text[1] != ' ') {
            copy[length++] = *text;
        }
    }
    copy[length] = '\0';
    return copy;
}

void expect_output(const char *text) {
    cr_expect_not_null(strstr(squeezed(ran.output.data), squeezed(text)), "no \"%s\" in:\n%s", text,
                       ran.output.data);
}
