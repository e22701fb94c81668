#include "tests/battle/tables/support.h"

static const char two_rows[] = "skills: {id=a power=1.5} {id=b power=2}";

static loaded csv(const char *text) {
    return load_text("skills.csv", text);
}

Test(csv, any_line_ending_serves) {
    expect_rows(csv("id,power\na,1.5\nb,2\n"), two_rows);
    expect_rows(csv("id,power\r\na,1.5\r\nb,2\r\n"), two_rows);
    expect_rows(csv("id,power\ra,1.5\rb,2"), two_rows);
    expect_rows(csv("id,power\r\na,1.5\nb,2"), two_rows);
}

Test(csv, the_separator_is_the_one_that_finds_the_header) {
    expect_rows(csv("id;power\na;1,5\nb;2\n"), two_rows);
    expect_rows(csv("id\tpower\na\t1.5\nb\t2\n"), two_rows);
    expect_rows(csv("id|power\na|1.5\nb|2\n"), two_rows);
    expect_rows(csv("sep=;\nid;power\na;1.5\nb;2\n"), two_rows);
    expect_rows(csv("Skills, spells, and, more\n\"id\";\"power\"\na;1,5\nb;2\n"), two_rows);
    expect_rows(csv("id\tname\tpower\na\t\t1.5\n"), "skills: {id=a power=1.5}");
}

Test(csv, stray_spaces_and_the_case_of_headings_mean_nothing) {
    expect_rows(csv(" ID , Power\u00a0\n\u3000a, \"1.5\" \nb\u200b,2\n"), two_rows);
    expect_rows(csv("Ｉｄ,Max  Level,test-only\na,2,no\n"),
                "skills: {id=a max_level=2 test_only=no}");
}

Test(csv, blank_rows_and_columns_are_passed_over) {
    expect_rows(csv("\n,,,\n,id,,power\n,a,,1.5\n\n   \n,,,\n,b,,2\n\n\n"), two_rows);
    expect_rows(csv("id,power,\na,1.5,\nb,2,\n"), two_rows);
    expect_rows(csv("id,power\n---,---\na,1.5\nb,2\n"), two_rows);
}

Test(csv, titles_and_captions_may_stand_above_the_header) {
    expect_rows(csv("Skills of the north\nDraft 3,\n\nid,power\na,1.5\nb,2\n"), two_rows);
    expect_rows(csv("ID,威力\nid,power\na,1.5\nb,2\n"), two_rows);
    expect_rows(csv("# has, id, and, power\nid,power\na,1.5\nb,2\n"), two_rows);
}

Test(csv, a_row_sorted_above_the_header_is_not_lost_in_silence) {
    expect_warning(csv("a,1.5\nid,power\nz,2\n"), "skills: {id=z power=2}",
                   "skills.csv:1: warning: this row is not read");
}

Test(csv, a_hash_marks_comments_but_not_text_that_starts_with_one) {
    expect_rows(csv("id,#why,power\na,\"x, y\",1.5\n# later\n#c,,3\nb,,2\n"), two_rows);
    expect_rows(csv("name,id\n#1 fan,a\n# later\n"), "skills: {name=#1 fan id=a}");
}

Test(csv, luban_headers_work) {
    expect_rows(csv("##var,id,#memo,power\n##type,string,,float\n##group,c,,s\n##,编号,备注,威力\n"
                    ",a,old,1.5\n##,gone,,9\n,b,,2\n"),
                two_rows);
    expect_rows(csv("##,ID,Power\n##var,id,power\n,a,1.5\n,b,2\n"), two_rows);
    expect_rows(csv("##,id,power\n##type,string,float\n,a,1.5\n,b,2\n"), two_rows);
}

Test(csv, the_rest_of_luban_is_refused_by_name) {
    expect_refusal(csv("##var,id\ndev,a\n"), "skills.csv:2: column A is for markers");
    expect_refusal(csv("##var,id,at\n##var,,x\n"), "a second ##var row");
    expect_refusal(csv("##column#var,##type\nid,string,a\n"), "sideways");
}

Test(csv, quotes_keep_separators_line_breaks_and_quotes) {
    expect_rows(csv("id,name\r\na,\"x, \"\"y\"\"\r\nz\"\r\nb,5\" blade\r\n"),
                "skills: {id=a name=x, \"y\"\nz} {id=b name=5\" blade}");
}

Test(csv, a_quote_that_is_never_closed_swallows_no_rows) {
    expect_refusal(csv("id,name\na,\"x\nb,y\n"), "skills.csv:2: column B: the cell starts with");
    expect_refusal(csv("id,name\na,\"x\nb,\"y\"\n"), "skills.csv:2: column B");
}

Test(csv, rows_are_numbered_as_a_spreadsheet_shows_them) {
    expect_refusal(csv("Title\r\n\r\nid,name,power\r\na,\"two\r\nlines\",1\r\n\r\nb,,#REF!\r\n"),
                   "skills.csv:6: column \"power\": the cell holds the spreadsheet error #REF!");
}

Test(csv, an_error_in_the_id_is_no_comment) {
    expect_refusal(csv("id,power\n#N/A,1\n"), "spreadsheet error #N/A");
}

Test(csv, a_stray_separator_is_noticed) {
    expect_refusal(csv("id,power\na,1,5\n"), "skills.csv:2: column C: \"5\" has no heading");
    expect_warning(csv("id,power,name\na,1,5,\nb,2,\n"),
                   "skills: {id=a power=1 name=5} {id=b power=2}",
                   "skills.csv:2: warning: the row has 4 cells and the header 3");
}

Test(csv, a_bad_header_is_explained) {
    expect_refusal(csv("key,power\na,1\n"), "there is no header");
    expect_refusal(csv("id,power,Power\n"), "skills.csv:1: column \"Power\": \"Power\" is given");
    expect_refusal(csv(" \r\n"), "the file is empty");
    expect_rows(csv("id,power\n"), "skills:");
}

Test(csv, other_numbers_of_the_file_settle_what_a_comma_means) {
    expect_rows(csv("id;power\na;1,125\nb;0,5\n"), "skills: {id=a power=1.125} {id=b power=0.5}");
    expect_rows(csv("id,power\na,\"1,125\"\nb,0.5\n"),
                "skills: {id=a power=1125} {id=b power=0.5}");
    expect_rows(csv("id,power\na,1.125\n"), "skills: {id=a power=1.125}");
}

Test(csv, a_number_that_nothing_settles_is_refused) {
    expect_refusal(csv("id,power\na,\"1,125\"\n"),
                   "the comma in \"1,125\" may mark thousands or decimals; write 1125 or 1.125");
    expect_refusal(csv("id;power\na;1.200\n"),
                   "the point in \"1.200\" may mark thousands or decimals; write 1200 or 1.2000");
    expect_refusal(csv("id;power\na;1.200\nb;0,5\n"), "may mark thousands or decimals");
    expect_refusal(csv("id;power\na;1,200\nb;0,5\nc;0.5\n"), "may mark thousands or decimals");
}

Test(encoding, marks_and_utf16_are_recognised) {
    const char *rows = "skills: {id=火}";
    expect_rows(csv("\xef\xbb\xbf\"id\"\n火\n"), rows);
    expect_rows(load_bytes("skills.txt", BYTES("\xff\xfei\0d\0\r\0\n\0\x6b\x70")), rows);
    expect_rows(load_bytes("skills.csv", BYTES("\xfe\xff\0i\0d\0\n\x70\x6b")), rows);
    expect_rows(load_bytes("skills.csv", BYTES("i\0d\0\n\0\x6b\x70")), rows);
    expect_rows(load_bytes("skills.csv", BYTES("\0i\0d\0\n\x70\x6b")), rows);
}

Test(encoding, a_guess_is_announced_with_an_example) {
    expect_warning(
        csv("id,name\na,\xbb\xf0\xc7\xf2\n"), "skills: {id=a name=火球}",
        "skills.csv:2: warning: the file is not UTF-8, and was read as GB18030 (\"火球\")");
    expect_warning(csv("id,name\na,\xc9p\xe9\x65\nb,Gr\xf6\xdf\x65\n"),
                   "skills: {id=a name=Épée} {id=b name=Größe}", "WINDOWS-1252 (\"Épée\")");
}

Test(encoding, gbk_that_is_also_utf8_needs_the_option) {
    file_entry file = {"skills.csv", "id\n\xd2\xa9\xcb\xae\n", 8};
    expect_warning(load_files((file_set){&file, 1}, NULL), "skills: {id=ҩˮ}", "could be GBK");
    expect_rows(load_files((file_set){&file, 1}, "gbk"), "skills: {id=药水}");
    expect_rows(csv("id\nÉpée\nМеч\n"), "skills: {id=Épée} {id=Меч}");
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

Test(csv, accents_are_the_same_however_they_are_encoded) {
    expect_rows(load_text("skills.csv", "id,name\ne\u0301pe\u0301e,E\u0301lan\n"),
                "skills: {id=\u00e9p\u00e9e name=\u00c9lan}");
}

Test(csv, a_row_of_totals_is_not_taken_for_data_in_silence) {
    expect_warning(load_text("skills.csv", "id,power\na,1\nTotal,1\n"),
                   "skills: {id=a power=1} {id=Total power=1}", "write \"#Total\"");
    expect_rows(load_text("skills.csv", "id,power\na,1\n#Total,1\n"), "skills: {id=a power=1}");
}
