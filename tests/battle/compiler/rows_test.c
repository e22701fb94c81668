#include "base/text.h"
#include "content/content.h"
#include "tests/battle/compiler/support.h"

TEST_SUITE(rows);

static void expect_hash(bool same, const char *one, const char *other) {
    char hash[PACK_HASH_SIZE];
    load("%s", one);
    text_copy(hash, sizeof hash, pack->hash);
    load("%s", other);
    cr_expect_eq(text_equal(hash, pack->hash), same, "%s\n%s", one, other);
}

Test(rows, the_sample_game_has_no_problem_at_all) {
    table_set set = {0};
    table_problems problems = {0};
    tables_load(&set, content_sample, (table_options){0}, &problems);
    pack = import_tables(&set, 1, options, &problems);
    table_problems_write_text(&problems, &report);
    cr_expect_str_empty(buffer_text(&report));
    table_problems_free(&problems);
    tables_free(&set);
}

Test(rows, the_hash_follows_meaning) {
    expect_hash(true, "'skills':[{'id':'a','tags':'x, y'},{'id':'b'}]",
                "'skills':[{'id':'b','note':'hm'},{'tags':['y','x'],'id':'a'}]");
    expect_hash(true, "'skills':[{'id':'a','range':'MAX(1.50,owner.hp)*150%'}]",
                "'skills':[{'id':'a','range':'max（1.5， owner.hp） ×\u00a01.5'}]");
    expect_hash(true, "'skills':[{'id':'a'}]",
                "'skills':[{'id':'a','slot':'Skill','free':'no','wait':'100%','condition':'TRUE','"
                "releases':0}]");
    expect_hash(true, "'units':[{'id':'u','kind':'hero','stats':'speed: 9, max_hp: 5'}]",
                "'units':[{'id':'u','kind':'ｈｅｒｏ','Max HP':5,'stats.speed':9}]");
    expect_hash(true, "'stats':[{'id':'speed'}]", "'stats':[{'id':'speed','default':100}]");

    expect_hash(false, "'stats':[{'id':'speed'}]", "'stats':[{'id':'speed','default':0}]");
    expect_hash(false, "'skills':[{'id':'a','range':1}]", "'skills':[{'id':'a','range':1.0001}]");
    expect_hash(false, "'skills':[{'id':'a','aim':'option','options':'x, y'}]",
                "'skills':[{'id':'a','aim':'option','options':'y, x'}]");
}

// Packs are stored as their source and found by their hash, so neither may drift.
Test(rows, the_source_and_its_hash_are_fixed) {
    load("'skills':[{'id':'jab','cost':{'hp':'0.10'},'effects':[{'kind':'signal','amount':'-1+2'}]}"
         "]");
    cr_expect_str_eq(compiler_pack_source(pack).data,
                     "{\"stats\":[{\"id\":\"max_hp\"},{\"id\":\"speed\"}],\"resources\":[{\"id\":"
                     "\"combo\"},{\"id\":\"cooldown\"},{\"id\":\"duration\"},{\"id\":\"hp\"},{"
                     "\"id\":\"stacks\"},{\"id\":\"value\"}],"
                     "\"skills\":[{\"id\":\"jab\",\"cost\":{\"hp\":\"0.1\"},\"effects\":[\"skill."
                     "jab.effects.1\"]}],"
                     "\"effects\":[{\"id\":\"skill.jab.effects.1\",\"kind\":\"signal\",\"amount\":"
                     "\"-1 + 2\"}],\"game\":[{\"id\":\"game\"}]}");
    cr_expect_str_eq(pack->hash, "7b85b8fc5dda2af7a62411c5b8c7d8c2");
}

Test(rows, a_key_in_two_columns_is_told_at_one_of_them) {
    compile_csv("units.csv", "id,speed,stats.speed,max_hp\nogre,1,2,3\n");
    expect_told("speed\": \"speed\" is given twice for this row's stats");
}

Test(rows, a_damaged_source_is_refused) {
    const char *const sources[] = {"", "[]", "{\"skills\":[1]}", "{\"skills\":[{\"id\":[]}]}",
                                   "{\"skills\":[{\"id\":\"a\",\"range\":7}]}"};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        report.length = 0;
        cr_expect_null(import_stored(slice_of(sources[i]), &report), "%s", sources[i]);
        cr_expect_gt(report.length, 0, "%s", sources[i]);
    }
}

Test(rows, every_problem_is_told_with_its_place) {
    compile_csv("skills.csv", "id,slot,Cooldwn,effects,max_level\njab,basik,1,,2.5\njab,,,,\nkick,,"
                              "2,boom,0\n,skill,,,\n");
    cr_expect_str_eq(
        buffer_text(&report),
        "skills.csv:1: column \"Cooldwn\": skills has no such column (did you mean \"cooldown\"?) "
        "(in 2 rows)\n"
        "skills.csv:2: column \"slot\": unknown choice \"basik\" (did you mean \"basic\"?)\n"
        "skills.csv:2: column \"max_level\": expected a whole number, not 2.5\n"
        "skills.csv:3: column \"id\": \"jab\" is already the id of skills.csv:2\n"
        "skills.csv:4: column \"effects\": unknown effect \"boom\"\n"
        "skills.csv:4: column \"max_level\": 0 is too small: the least is 1\n"
        "skills.csv:5: this row has no id\n");
}

Test(rows, a_column_that_is_not_the_games_is_refused_with_a_way_out) {
    compile_csv("skills.csv", "id,Remarks\njab,too strong\n");
    expect_told("begin its heading with #");
    compile_csv("skils.csv", "id\njab\n");
    expect_told("unknown table \"skils\" (did you mean \"skills\"?); name the file or sheet");
}

#define PETS                                                                                       \
    "'stats':[{'id':'luck'}], 'gear_slots':[{'id':'hand'}], "                                      \
    "'items':[{'id':'ring','gear_slot':'hand','rolls':{'luck':'roll(6)'}}], "                      \
    "'units':[{'id':'pup','kind':'pet'},{'id':'ogre'}], "

Test(rows, only_what_can_be_owned_is_given_and_no_instance_is_a_price) {
    load(PETS "'stages':[{'id':'s','rewards':{'pup':1,'ring':1},'drops':[{'asset':'pup'}]}]");
    expect_refusal("unknown asset \"ogre\"", PETS "'stages':[{'id':'s','rewards':{'ogre':1}}]");
    expect_refusal("unknown asset \"ogre\"", PETS "'drops':[{'id':'d','asset':'ogre'}]");
    expect_refusal("unknown asset \"pup\"", PETS "'stages':[{'id':'s','cost':{'pup':1}}]");
    expect_refusal("cannot be part of a price", PETS "'stages':[{'id':'s','cost':{'ring':1}}]");
}

Test(rows, dice_roll_only_in_rolls_and_only_a_unit_reads_them) {
    expect_refusal("before any battle", "'units':[{'id':'u','stats':{'speed':'roll(6)'}}]");
    expect_refusal("only a unit's stats", "'skills':[{'id':'s','range':'rolled(speed)'}]");
    expect_refusal("only a unit's stats", "'units':[{'id':'u','rolls':{'speed':'rolled(speed)'}}]");
    expect_refusal("gear_slot", "'items':[{'id':'i','rolls':{'speed':1}}]");
    expect_refusal("exp_needed", "'units':[{'id':'u','max_level':5}]");
}

Test(rows, a_reference_must_be_of_the_kind_that_its_column_allows) {
    expect_refusal("\"burning\" is a row of statuses, and this takes a row of skills",
                   "'statuses':[{'id':'burning'}], 'units':[{'id':'u','skills':'burning'}]");
    expect_refusal("neither a hero nor a pet",
                   "'units':[{'id':'ogre'}], 'game':[{'starter_units':'ogre'}]");
    expect_refusal("max_heroes (1)", "'units':[{'id':'a','kind':'hero'},{'id':'b','kind':'hero'}], "
                                     "'companions':[{'id':'c','units':'a, b'}]");
    expect_refusal("is skill, not item", "'items':[{'id':'potion','skill':{'id':'drink'}}]");
    expect_refusal("a queue needs a stage without any",
                   "'queues':[{'id':'q','stage':{'waves':{'units':{'id':'u'}}}}]");
    expect_refusal("not a resource of scope event",
                   "'pipeline_steps':[{'id':'s','values':'hp: 1'}]");
    expect_refusal("no resource of a unit", "'skills':[{'id':'s','cost':'stacks: 1'}]");
    expect_refusal("unknown asset \"glod\" (did you mean \"gold\"?)",
                   "'stages':[{'id':'s','rewards':'glod: 1'}]");
    expect_refusal("no row carries the tag \"fire\"",
                   "'effects':[{'id':'e','kind':'remove','with_tags':'fire'}]");
}

Test(rows, columns_must_make_sense_together) {
    expect_refusal("\"pipeline\": this is needed when kind is hit",
                   "'effects':[{'id':'e','kind':'hit'}]");
    expect_refusal("\"stacks\": this is of no use when kind is flee",
                   "'effects':[{'id':'e','kind':'flee','stacks':1}]");
    expect_refusal("either amount or to", "'effects':[{'id':'e','kind':'change','resource':'hp'}]");
    expect_refusal("\"kind\": every effect needs this", "'effects':[{'id':'e'}]");
    expect_refusal("\"by\": this is needed",
                   "'selectors':[{'id':'s','pool':'allies','order':'lowest'}]");
    expect_refusal("\"width\": this is needed",
                   "'fields':[{'id':'f','duration':1,'shape':'rectangle','length':2}]");
    expect_refusal("2 values for 1 keys", "'lookups':[{'id':'l','keys':[1],'values':[1,2]}]");
    expect_refusal("they must ascend", "'lookups':[{'id':'l','keys':[1,1],'values':[1,2]}]");
    expect_refusal("and x has 2", "'formations':[{'id':'f','x':[1,2],'y':[1]}]");
    expect_refusal("nothing can come before crit",
                   "'triggers':[{'id':'t','on':'crit','when':'before','effects':{'kind':'flee'}}]");
    expect_refusal("it must be before, to cancel",
                   "'triggers':[{'id':'t','on':'hit','effects':{'kind':'cancel'}}]");
    expect_refusal("there is no level 2", "'levels':[{'id':1,'exp':0},{'id':3,'exp':5}]");
    expect_refusal("also a resource", "'stats':[{'id':'hp'}]");
    expect_refusal("already has a meaning", "'selectors':[{'id':'allies','pool':'enemies'}]");
    expect_refusal("for a built-in resource", "'resources':[{'id':'hp','scope':'side'}]");
    expect_refusal("is given twice for this", "'units':[{'id':'u','speed':1,'stats':'speed: 2'}]");
    expect_refusal("one row at most", "'game':[{'id':'a'},{'id':'b'}]");
}

Test(rows, nesting_is_refused_when_it_loops_or_runs_deep) {
    expect_refusal(
        "a > b > a",
        "'skills':[{'id':'a','kind':'combo','steps':'b'},{'id':'b','kind':'branch','steps':'a'}]");
    expect_refusal("d > d", "'drops':[{'id':'d','one_of':'d'}]");
    expect_refusal("effects nest more than 32 deep", "'effects':[%s]",
                   repeat("{'id':'e#','kind':'sequence','effects':'e^'}", 2000));
    expect_refusal("skills nest more than 4 deep", "'skills':[%s, {'id':'s4'}]",
                   repeat("{'id':'s#','kind':'combo','steps':'s^'}", 4));
    load("'skills':[%s, {'id':'s3'}]", repeat("{'id':'s#','kind':'combo','steps':'s^'}", 3));
    expect_refusal("more than 1024 steps",
                   "'skills':[{'id':'a','kind':'sequence','steps':'%s'},{'id':'b','kind':'sequence'"
                   ",'steps':'%s'},{'id':'c'}]",
                   repeat("b", 40), repeat("c", 40));

    load("'skills':[{'id':'echo','effects':{'kind':'cast','skill':'echo'}}]");
}

Test(rows, each_bound_lets_in_its_last_and_refuses_the_next) {
    static const struct {
        const char *before, *entry, *after;
        int most;
        const char *words;
    } bounds[] = {
        {"'stats':[", "{'id':'s#'}", "]", 62, "at most 64 stats"},
        {"'resources':[", "{'id':'r#'}", "]", 256, "at most 256 resources"},
        {"'resources':[", "{'id':'r#','scope':'local'}", "]", 16, "at most 16 resources"},
        {"'skills':[", "{'id':'s#','tags':'t#'}", "]", 4096, "at most 4096 tags"},
        {"'units':[{'id':'u','skills':[", "{'id':'s#'}", "]}]", 100, "the most is 100"},
        {"'units':[{'id':'u','skills':{'id':'own'},'deck':[", "{'id':'s#'}", "]}]", 99,
         "the most is 100"},
        {"'statuses':[{'id':'s','triggers':[", "{'on':'hit','effects':{'kind':'flee'}}", "]}]", 16,
         "the most is 16"},
        {"'pipelines':[{'id':'p','steps':[", "{'amount':#}", "]}]", 32, "the most is 32"},
        {"'skills':[{'id':'s','effects':[", "{'kind':'flee'}", "]}]", 256, "the most is 256"},
    };
    for (size_t i = 0; i < COUNT_OF(bounds); i++) {
        load("%s%s%s", bounds[i].before, repeat(bounds[i].entry, bounds[i].most), bounds[i].after);
        expect_refusal(bounds[i].words, "%s%s%s", bounds[i].before,
                       repeat(bounds[i].entry, bounds[i].most + 1), bounds[i].after);
    }
}

Test(rows, a_stage_draws_among_many_assets_but_gives_few_at_once) {
    const char *items = repeat("{'id':'i#'}", 250);
    const char *pool = repeat("{'asset':'i#'}", 250);
    load(
        "'items':[%s], 'drops':[{'id':'d','one_of':[%s]}], 'stages':[{'id':'s','rewards':'gold: 1',"
        "'drops':'d'}, {'id':'t','drops':'d, d'}]",
        items, pool);
    cr_expect_eq(pack->stages.at[0]->assets.count, 251);
    cr_expect_eq(pack->stages.at[1]->assets.count, 250);

    load("'items':[%s], 'stages':[{'id':'s','drops':[%s]}]", items, repeat("{'asset':'i#'}", 32));
    load("'stages':[{'id':'s','drops':[%s]}]", repeat("{'asset':'gold'}", 33));
    expect_refusal(
        "at most 32 different assets",
        "'items':[%s], 'stages':[{'id':'s','drops':[%s, {'asset':'gold','one_of':[%s]}]}]", items,
        repeat("{'asset':'i#'}", 31), pool);
    expect_refusal("at most 1000 rows of drops",
                   "'items':[%s], 'stages':[{'id':'s','drops':[{'one_of':[%s]},{'one_of':[%s]},"
                   "{'one_of':[%s]},{'one_of':[%s]}]}]",
                   items, pool, pool, pool, pool);
}

Test(rows, those_that_nothing_uses_get_a_warning) {
    load("'statuses':[{'id':'idle'},{'id':'used'}], "
         "'units':[{'id':'hero','kind':'hero','passives':'used'},{'id':'ogre'}]");
    cr_expect_str_eq(buffer_text(&report),
                     "t[statuses]:1: warning: nothing uses the status \"idle\"\nt[units]:2: "
                     "warning: nothing uses the unit \"ogre\"\n");
}

Test(rows, test_rows_load_only_when_asked) {
    const char *tables = "'skills':[{'id':'cheat','test_only':true,'effects':{'id':'win','kind':'"
                         "end_battle','outcome':'victory'}}]";
    load("%s", tables);
    cr_expect_eq(pack->tables[TABLE_SKILLS].count + pack->tables[TABLE_EFFECTS].count, 0);
    expect_refusal("\"cheat\" is test_only", "%s, 'units':[{'id':'u','skills':'cheat'}]", tables);

    options.keep_test_rows = true;
    load("%s, 'units':[{'id':'u','skills':'cheat'}]", tables);
}

Test(rows, a_later_layer_replaces_a_row_and_what_was_written_in_it) {
    const char *const layers[] = {
        "{'skills':[{'id':'s','effects':[{'kind':'flee'},{'kind':'swap'}]}]}",
        "{'skills':[{'id':'s','effects':[{'kind':'grant_turn'}]}]}"};
    compile_layers(layers, COUNT_OF(layers));
    cr_assert_not_null(pack, "%s", report.data);
    cr_assert_eq(pack->tables[TABLE_EFFECTS].count, 1);
    cr_expect_eq(((const effect_row *)pack_row(pack, TABLE_EFFECTS, 0))->kind, EFFECT_GRANT_TURN);
}

Test(rows, an_override_changes_one_cell_or_says_that_it_found_none) {
    compiler_override change = {"units", "u", "speed", "7"};
    options = (compiler_options){.overrides = &change, .override_count = 1};
    expect_hash(true, "'units':[{'id':'u','stats':'speed: 1'}]", "'units':[{'id':'u','speed':2}]");
    cr_expect_not_null(strstr(compiler_pack_source(pack).data, "\"speed\":\"7\""));
    expect_refusal("unknown unit \"u\"", "'units':[{'id':'ogre'}]");
}

Test(rows, defaults_come_from_the_slot_and_the_game) {
    load("'skill_slots':[{'id':'skill','cost':'hp: 1'}], "
         "'skills':[{'id':'a'},{'id':'b','cost':'{}'},{'id':'c','cost':{}}],"
         "'game':[{'ai':{'rules':{'slot':'basic'}}}], 'units':[{'id':'u'}]");
    cr_expect_eq(((const skill_row *)pack_row(pack, TABLE_SKILLS, 0))->cost.count, 1);
    cr_expect_eq(((const skill_row *)pack_row(pack, TABLE_SKILLS, 1))->cost.count, 0);
    cr_expect_eq(((const skill_row *)pack_row(pack, TABLE_SKILLS, 2))->cost.count, 0);
    cr_expect_eq(((const unit_row *)pack_row(pack, TABLE_UNITS, 0))->ai,
                 pack_row(pack, TABLE_AI, 0));
}

Test(rows, a_stage_needs_room_for_all_that_it_leads_to) {
    load("'stages':[{'id':'a','waves':{'units':{'id':'lich','skills':{'effects':{'kind':'summon','"
         "unit':"
         "{'id':'imp','skills':{'effects':{'kind':'launch','projectile':{'id':'dart'}}}}}}}}},{'id'"
         ":'b'}]");
    cr_expect_eq(pack->stages.at[0]->head.needs, NEEDS_SUMMONS | NEEDS_OBJECTS);
    cr_expect_eq(pack->stages.at[1]->head.needs, 0);
}

Test(rows, a_stat_or_parameter_keeps_a_heading_that_a_newer_column_has_too) {

    load("'units':[{'id':'u','exp_needed':7,'deck':8,'rolls':9}],'skills':[{'id':'s','squares':3}],"
         "'stats':[{'id':'exp_needed'},{'id':'Deck'},{'id':'rolls'}],'params':[{'id':'squares'}]");
    const unit_row *unit = pack_find(pack, TABLE_UNITS, "u");
    const skill_row *skill = pack_find(pack, TABLE_SKILLS, "s");
    cr_expect_eq(unit->stats.count, 3);
    cr_expect_null(unit->exp_needed);
    cr_expect_eq(skill->params.count, 1);
}
