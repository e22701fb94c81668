#include <stdlib.h>

#include "tests/battle/import/support.h"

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
    expect_refusal(csv("id,power,name\na,1,5,\nb,2,\n"),
                   "skills.csv:2: the row has 4 cells and the header 3");
    expect_refusal(csv("id,name,power\na,x,1\nb,2\n"), "skills.csv:3: the row has 2 cells");
    expect_rows(csv("id,power,name\na,1.5\nb,2\n"), two_rows);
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
                   "the point in \"1.200\" may mark thousands or decimals; write 1200 or 1.2");
    expect_refusal(csv("id;power\na;1.200\nb;0,5\n"), "may mark thousands or decimals");
    expect_refusal(csv("id;power\na;1,200\nb;0,5\nc;0.5\n"), "may mark thousands or decimals");
}

Test(csv, accents_are_the_same_however_they_are_encoded) {
    expect_rows(load_text("skills.csv", "id,name\ne\u0301pe\u0301e,E\u0301lan\n"),
                "skills: {id=\u00e9p\u00e9e name=\u00c9lan}");
}

Test(csv, null_is_an_empty_cell) {
    expect_rows(csv("id,name,power\na,null,NULL\nb,Null,2\n"),
                "skills: {id=a} {id=b name=Null power=2}");
}

Test(csv, a_point_that_may_mark_thousands_needs_a_padded_column_to_settle_it) {
    expect_refusal(csv("id,power,wait\na,1.000,0.750\n"), "write 1000 or 1.0");
    expect_refusal(csv("id,power\na,2.500\nb,0.125\nc,0.5\n"), "write 2500 or 2.5");
    expect_rows(csv("id,power\na,1.875\nb,0.5\n"), "skills: {id=a power=1.875} {id=b power=0.5}");
    expect_refusal(csv("id,power\na,2.500\n"), "write 2500 or 2.5");
    expect_rows(csv("id,power\na,2.500\nb,0.750\n"), "skills: {id=a power=2.5} {id=b power=0.75}");
    expect_refusal(csv("id,power\na,2.345\nb,2.345.000\nc,0.5\n"), "write 2345 or 2.3450");
    expect_refusal(csv("id;power\na;2.345 * level\nb;0,5\n"), "write 2345 or 2.3450");
}

Test(csv, ids_notes_and_comments_settle_no_number) {
    expect_refusal(csv("id;power;note;#since\n1.1;2.345;1.5;1.5\n#old;0.5;;\n"),
                   "may mark thousands");
}

Test(csv, an_error_is_refused_in_any_language) {
    static const char *const errors[] = {"#WERT!", "#NV",       "#NOM?",  "#¡DIV/0!", "#ЗНАЧ!",
                                         "#Н/Д",   "#DZIEL/0!", "#CALC!", "Err:502",  "Fehler:511"};
    for (size_t i = 0; i < COUNT_OF(errors); i++) {
        char *as_name = memory_format("id,name\na,%s\n", errors[i]);
        char *as_id = memory_format("id,name\na,x\n%s,y\n", errors[i]);
        expect_refusal(csv(as_name), ":2: column \"name\": the cell holds the spreadsheet error");
        expect_refusal(csv(as_id), ":3: column \"id\": the cell holds the spreadsheet error");
        free(as_name);
        free(as_id);
    }
    expect_rows(csv("id,name,cost,note\n#TODO!\na,#Win!,gold:500,#NV\nb,#1!,,\n"),
                "skills: {id=a name=#Win! cost=gold:500} {id=b name=#1!}");
}
