#include "tests/battle/import/support.h"

static loaded csv(const char *text) {
    return load_text("skills.csv", text);
}

static loaded csv_in(const char *encoding, const char *text) {
    return load_files((file_set){&(file_entry){"skills.csv", text, strlen(text)}, 1}, encoding);
}

Test(encoding, a_mark_names_it) {
    const char *rows = "skills: {id=火}";
    expect_rows(csv("\xef\xbb\xbf\"id\"\n火\n"), rows);
    expect_rows(load_bytes("skills.txt", BYTES("\xff\xfei\0d\0\r\0\n\0\x6b\x70")), rows);
    expect_rows(load_bytes("skills.csv", BYTES("\xfe\xff\0i\0d\0\n\x70\x6b")), rows);
}

Test(encoding, any_other_is_refused_until_it_is_named) {
    static const char *const cases[][3] = {
        {"gbk", "id\n\xbb\xf0\xc7\xf2\n", "skills: {id=火球}"},
        {"cp932", "id\n\x89\xce~\n", "skills: {id=火~}"},
        {"cp949", "id\n\x8c\x63\n", "skills: {id=똠}"},
        {"cp950", "id\n\xa4\xf5\n", "skills: {id=火}"},
        {"cp1251", "id\n\xcc\xe5\xf7\n", "skills: {id=Меч}"},
        {"cp1252", "id\n\xc9p\xe9\x65\n", "skills: {id=Épée}"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_refusal(csv(cases[i][1]), "skills.csv:2: the text is not valid UTF-8; save it as");
        expect_refusal(csv(cases[i][1]), cases[i][0]);
        expect_rows(csv_in(cases[i][0], cases[i][1]), cases[i][2]);
    }
    expect_refusal(load_bytes("skills.csv", BYTES("i\0d\0\n\0a\0")), "--encoding");
    expect_refusal(load_text("skills.json", "[\"\xbb\xf0\"]"), "save it as UTF-8");
}

Test(encoding, a_last_letter_that_could_take_an_accent_is_kept) {
    expect_rows(csv_in("cp1258", "id\nhoa"), "skills: {id=hoa}");
}

Test(encoding, an_unknown_name_is_refused_though_no_file_needs_it) {
    file_entry file = {"skills.json", "[]", 2};
    expect_refusal(load_files((file_set){&file, 1}, "klingon"), "unknown encoding \"klingon\"");
}

Test(encoding, the_option_leaves_marked_files_and_json_alone) {
    file_entry files[] = {{"skills.csv", "\xef\xbb\xbfid\n火", 9},
                          {"skills.json", "[{\"id\":\"水\"}]", 14}};
    expect_rows(load_files((file_set){files, 2}, "gbk"), "skills: {id=火} {id=水}");
}

Test(encoding, damage_is_refused_with_its_line) {
    expect_refusal(csv("id\n火球术\n冰\xff\n"), "skills.csv:3: the text is not valid UTF-8");
    expect_refusal(load_bytes("skills.csv", BYTES("id,name\nfireball,a\0b\n")),
                   "skills.csv:2: the file holds a NUL");
    expect_refusal(csv("PK\3\4"), "this is a workbook");
}
