// Rows that look like data and are not, and data that would be lost.
#include "tests/battle/import/support.h"

static loaded csv(const char *text) {
    return load_text("skills.csv", text);
}

Test(strays, a_row_sorted_above_the_header_is_refused_and_a_caption_is_not) {
    static const char words[] = "skills.csv:1: this row is not read";
    expect_refusal(csv("a,1.5\nid,power\nz,2\n"), words);
    expect_refusal(csv("101,1.5\nid,power\n"), words);
    expect_refusal(csv("Axe,1.5\nid,power\nZap,2\n"), words);
    expect_refusal(csv("火,1.5\nid,power\n水,2\n"), words);
    expect_rows(csv("编号,威力\nint,float\nid,power\n水,2\n"), "skills: {id=水 power=2}");
    expect_refusal(csv("Axe,1.5\nid,power\nz,2\n"), words);
    expect_rows(csv("Key,Name\nid,name\nz,Zap\n"), "skills: {id=z name=Zap}");
}

Test(strays, a_further_row_of_headings_or_types_is_no_data) {
    static const char words[] = "seems to start another row of headings or types";
    expect_refusal(csv("id,name,tags\nstring,string,\"list,string\"\na,x,y\n"), words);
    expect_refusal(csv("id,name,slot\nint,string,ESlot\n1,x,y\n"), words);
    expect_refusal(csv("id,name\n技能ID,名字\n1,x\n"), words);
    expect_refusal(csv("id,name\nID,What it is called\n1,x\n"), words);
    expect_refusal(csv("id,name\nCode,Name\n1,x\n"), words);
    expect_refusal(csv("id,name\n代码,技能名称\n1,x\n"), words);
    expect_refusal(csv("id,name\nINT,VARCHAR(20)\n1,x\n"), words);
    expect_refusal(csv("id,name\nint32,std::string\n1,x\n"), words);
    expect_rows(csv("id,name\nname,True Name\n"), "skills: {id=name name=True Name}");
    expect_rows(csv("ID,Name\nid,name\n1,x\nid,name\n2,y\n"),
                "skills: {id=1 name=x} {id=2 name=y}");
}

Test(strays, an_id_may_be_the_name_of_a_type) {
    expect_rows(csv("id,name\nint,INT\nstr,Strength\ndouble,Double\nacid,Acid\n"),
                "skills: {id=int name=INT} {id=str name=Strength} {id=double name=Double} {id=acid "
                "name=Acid}");
}

Test(strays, a_table_of_nothing_but_comments_says_so) {
    expect_refusal(csv("id,name\n#01,x\n#02,y\n"),
                   "skills.csv:2: no row is read, since an id that starts with #");
    expect_refusal(csv("id,name\naxe,x\n#02,y\n"), "skills.csv:3: this row is not read, since");
    expect_warning(csv("id,name\n#old,x\n"), "skills:", "write \"old\", or \"##old\"");
    expect_rows(csv("id,name\n#01,x\n02,y\n"), "skills: {id=02 name=y}");
    expect_rows(csv("id,name\n##01,x\n# Nothing yet\n"), "skills:");
}

Test(strays, a_row_of_totals_is_refused) {
    expect_refusal(csv("id,power\na,1\nTotal,1\n"), "write \"#Total\"");
    expect_refusal(csv("id,power\na,1\nsum,1\n# The end\n"), "write \"#sum\"");
    expect_refusal(csv("id,power\na,1\n총계,1\n"), "seems to sum up");
    expect_refusal(csv("id,power\na,1\n総計,1\n"), "seems to sum up");
    expect_rows(csv("id,power\na,1\n#Total,1\n"), "skills: {id=a power=1}");
    expect_rows(csv("id,power\na,1\ntotal,a + 1\n"),
                "skills: {id=a power=1} {id=total power=a + 1}");
}

Test(strays, an_id_that_became_a_date_is_refused) {
    expect_refusal(csv("id\n3-Feb\n"), "the id \"3-Feb\" is a date");
    expect_refusal(csv("id\n2月3日\n"), "is a date");
    expect_rows(csv("id\n2-3\nmay-01\n"), "skills: {id=2-3} {id=may-01}");
}

static loaded with_unread(const char *name) {
    file_entry files[] = {{name, "x", 1}, {"skills.csv", "id\na", 4}};
    return load_files((file_set){files, COUNT_OF(files)}, NULL);
}

Test(strays, a_file_that_cannot_be_read_is_refused_unless_its_rows_are_elsewhere) {
    expect_warning(with_unread("skills.xls"), "skills: {id=a}", "skills.xls: warning: this kind");
    expect_warning(with_unread("budget.ods"), "skills: {id=a}", "budget.ods: warning: this kind");
    expect_refusal(with_unread("statuses.xls"), "statuses.xls: this kind of file is not read");
    expect_refusal(with_unread("skills.mage.ods"), "this kind of file is not read");
    expect_refusal(with_unread("statuses.json5"), "this kind of file is not read");
    expect_rows(load_text("skills.jsonc", "[{\"id\": \"a\"}] // One."), "skills: {id=a}");
    expect_refusal(load_text("tables.ods", "x"), "this kind of file is not read");
}
