#include "content/content.h"
#include "tests/battle/compiler/support.h"

TEST_SUITE(translations);

static row_texts skill_in(const char *language) {
    language_tag tag;
    failure why;
    cr_assert(language_read(language, &tag, &why), "%s", why.message);
    return pack_texts(pack_find(pack, TABLE_SKILLS, "x"), &tag);
}

Test(translations, each_text_falls_back_to_the_nearest_language_that_has_it) {
    load("'skills':[{'id':'x','name':'Cut','description':'Hurts.','name.zh':'斩',"
         "'description.zh':'很痛。','name.zh_TW':'斬','description.de':'Tut weh.'}]");
    cr_expect_str_eq(skill_in("zh-TW").name, "斬");
    cr_expect_str_eq(skill_in("zh-TW").description, "很痛。");
    cr_expect_str_eq(skill_in("ZH-Hans-CN").name, "斩");
    cr_expect_str_eq(skill_in("de-AT").name, "Cut");
    cr_expect_str_eq(skill_in("de-AT").description, "Tut weh.");
    cr_expect_str_eq(skill_in("zha").name, "Cut");

    cr_assert_eq(pack->languages.count, 3);
    cr_expect_str_eq(pack->languages.at[0], "de");
    cr_expect_str_eq(pack->languages.at[2], "zh-tw");
}

Test(translations, a_description_shows_its_parameters_in_every_language) {
    load("'params':[{'id':'hits'}],'skills':[{'id':'x','max_level':2,'hits':'skill.level',"
         "'description':'Hits.','description.zh':'攻击{hits}次。'}]");
    cr_expect_null(skill_in("en").descriptions);
    cr_assert_not_null(skill_in("zh").descriptions);
    cr_expect_str_eq(skill_in("zh").descriptions[1], "攻击2次。");

    expect_refusal("{hits} can be shown only if",
                   "'params':[{'id':'hits'}],'skills':[{'id':'x','hits':'owner.speed',"
                   "'description.zh':'{hits}'}]");
}

Test(translations, the_hash_follows_the_texts_and_not_how_their_headings_are_written) {
    char first[PACK_HASH_SIZE];
    load("'skills':[{'id':'x','name.pt-BR':'Corte','name.de':'Hieb'}]");
    memcpy(first, pack->hash, sizeof first);
    load("'skills':[{'id':'x','Name.DE':'Hieb','name.pt_br':'Corte'}]");
    cr_expect_str_eq(pack->hash, first);
    load("'skills':[{'id':'x','name.de':'Stich','name.pt-BR':'Corte'}]");
    cr_expect_str_neq(pack->hash, first);
}

Test(translations, a_sheet_has_a_column_for_each_and_may_leave_cells_empty) {
    compile_csv("skills.csv", "id,name,name.zh,name.ja\nx,Cut,斩,\n");
    cr_assert_not_null(pack, "%s", buffer_text(&report));
    cr_expect_str_eq(skill_in("zh").name, "斩");
    cr_expect_str_eq(skill_in("ja").name, "Cut");
}

Test(translations, bad_ones_are_refused) {
    expect_refusal("such as zh, de or pt-BR", "'skills':[{'id':'x','name.chinese':'斩'}]");
    expect_refusal("such as zh, de or pt-BR", "'skills':[{'id':'x','name.zh-':'斩'}]");
    expect_refusal("given twice in pt-br",
                   "'skills':[{'id':'x','name.pt-BR':'a','name.pt_BR':'b'}]");
    expect_refusal("expected one text", "'skills':[{'id':'x','name.zh':['a']}]");
    expect_refusal("the most is 256", "'skills':[{'id':'x','name.zh':'%s'}]", repeat("斩", 100));
    expect_refusal("no such column", "'stats':[{'id':'x','description.zh':'a'}]");
}

Test(translations, the_sample_has_every_text_that_players_see_in_chinese) {
    pack = import_files(content_sample, (compiler_options){0}, &report);
    cr_assert_not_null(pack);
    for (pack_table which = 0; which < PACK_TABLES; which++) {
        for (size_t i = 0; which != TABLE_PARAMS && i < pack->tables[which].count; i++) {
            const row_head *row = pack_row(pack, which, i);
            row_texts texts = pack_texts(row, &(language_tag){"zh"});
            cr_expect(texts.name != row->name || strcmp(row->name, row->id) == 0, "%s", row->id);
            cr_expect(texts.description != row->description || row->description == NULL, "%s",
                      row->id);
            cr_expect_eq(texts.descriptions == NULL, row->descriptions == NULL, "%s", row->id);
        }
    }
}

Test(translations, only_the_text_of_a_question_has_them) {
    load("'effects':[{'id':'x','kind':'choose','from':'bench','effects':{'kind':'swap'},"
         "'text':'Who?','text.de':'Wer?'}]");
    const row_head *asked = pack_find(pack, TABLE_EFFECTS, "x");
    cr_expect_str_eq(pack_texts(asked, &(language_tag){"de"}).name, "Wer?");
    cr_expect_str_eq(pack_texts(asked, &(language_tag){"fr"}).name, "Who?");

    expect_refusal("only a choose", "'effects':[{'id':'x','kind':'cue','text':'a','text.de':'b'}]");
    expect_refusal("only a choose", "'effects':[{'id':'x','kind':'choose','from':'bench',"
                                    "'effects':{'kind':'swap'},'text.de':'b'}]");
}
