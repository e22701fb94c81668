#include <stdlib.h>
#include <zip.h>

#include "tests/battle/import/support.h"

#define TEXT(text) "<c t='inlineStr'><is><t>" text "</t></is></c>"
#define ROW(cells) "<row>" cells "</row>"
#define HEADER ROW(TEXT("id") TEXT("power"))
#define SHEET(rows) "<worksheet><sheetData>" rows "</sheetData></worksheet>"

typedef struct tab {
    const char *title;
    const char *xml;
} tab;

static const char strings[] = "<sst><si><t>plain</t></si><si/>"
                              "<si><r><t>火</t></r><r><t>球_x000D_\n_x005F_x0041_</t></r>"
                              "<rPh><t>ひ</t></rPh></si></sst>";

static const char styles[] =
    "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='[Red]0.0%'/>"
    "<numFmt numFmtId='165' formatCode='0&quot; days&quot;'/><numFmt numFmtId='169' "
    "formatCode='0\\%'/>"
    "<numFmt numFmtId='166' formatCode='[$-804]m&quot;月&quot;'/>"
    "<numFmt numFmtId='167' formatCode='0000'/><numFmt numFmtId='168' "
    "formatCode='#,##0;(#,##0)'/></numFmts>"
    "<cellStyleXfs><xf numFmtId='14'/></cellStyleXfs>"
    "<cellXfs><xf numFmtId='0'/><xf numFmtId='9'/><xf numFmtId='164'/><xf numFmtId='165'/>"
    "<xf numFmtId='16'/><xf numFmtId='166'/><xf numFmtId='167'/><xf numFmtId='3'/>"
    "<xf numFmtId='168'/><xf numFmtId='169'/></cellXfs></styleSheet>";

// A test may change these for the workbooks that it makes.
static const char *calculation = "";
static bool has_styles = true;

static void add_part(zip_t *archive, const char *name, const char *xml) {
    zip_source_t *source = zip_source_buffer(archive, memory_string(xml), strlen(xml), 1);
    cr_assert_geq(zip_file_add(archive, name, source, 0), 0);
}

static void add_parts(zip_t *archive, const tab *tabs) {
    buffer sheets = {0};
    buffer relations = {0};
    buffer_append_text(&sheets, "<x:workbook xmlns:x='main' xmlns:r='relations'>");
    buffer_append_text(&relations, "<Relationships>");
    for (int i = 0; tabs[i].title != NULL; i++) {
        buffer_format(&sheets, "<x:sheet name='%s' r:id='r%d'/>", tabs[i].title, i);
        buffer_format(&relations, "<Relationship Id='r%d' Type='/worksheet' Target='%d.xml'/>", i,
                      i);
        char *name = memory_format("xl/%d.xml", i);
        add_part(archive, name, tabs[i].xml);
        free(name);
    }
    buffer_format(&sheets, "<x:calcPr %s/></x:workbook>", calculation);
    buffer_append_text(&relations, "<Relationship Type='/sharedStrings' Target='/strings.xml'/>"
                                   "<Relationship Type='/styles' Target='styles.xml'/>"
                                   "</Relationships>");

    add_part(archive, "_rels/.rels", "<Relationship Type='/officeDocument' Target='xl/book.xml'/>");
    add_part(archive, "xl/book.xml", buffer_text(&sheets));
    add_part(archive, "xl/_rels/book.xml.rels", buffer_text(&relations));
    add_part(archive, "strings.xml", strings);
    if (has_styles) {
        add_part(archive, "xl/styles.xml", styles);
    }
    buffer_free(&sheets);
    buffer_free(&relations);
}

static buffer make_workbook(const tab *tabs) {
    zip_source_t *source = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_source_keep(source);
    zip_t *archive = zip_open_from_source(source, ZIP_TRUNCATE, NULL);
    add_parts(archive, tabs);
    cr_assert_eq(zip_close(archive), 0);

    buffer bytes = {0};
    cr_assert_eq(zip_source_open(source), 0);
    for (zip_int64_t count = 1; count > 0; bytes.length += count) {
        count = zip_source_read(source, buffer_reserve(&bytes, 4096), 4096);
    }
    zip_source_close(source);
    zip_source_free(source);
    return bytes;
}

static loaded load_made(const char *name, buffer bytes) {
    loaded result = load_bytes(name, (slice){buffer_text(&bytes), bytes.length});
    buffer_free(&bytes);
    return result;
}

#define LOAD(name, ...) load_made(name, make_workbook((tab[]){__VA_ARGS__, {0}}))

// A workbook with one row, whose power is this cell.
static loaded with_power(const char *cell) {
    char *xml = memory_format(SHEET(HEADER ROW(TEXT("a") "%s")), cell);
    loaded result = LOAD("game.xlsx", {"skills", xml});
    free(xml);
    return result;
}

Test(workbook, numbers_are_what_the_cell_shows) {
    expect_rows(with_power("<c><v>1.1000000000000001</v></c>"), "skills: {id=a power=1.1}");
    expect_rows(with_power("<c><v>7.0000000000000007E-2</v></c>"), "skills: {id=a power=0.07}");
    expect_rows(with_power("<c><v>1.125</v></c>"), "skills: {id=a power=1.125}");
    expect_rows(with_power("<c s='1'><v>1.5</v></c>"), "skills: {id=a power=150%}");
    expect_rows(with_power("<c s='2'><v>0.125</v></c>"), "skills: {id=a power=12.5%}");
    expect_rows(with_power("<c s='3'><v>4</v></c>"), "skills: {id=a power=4}");
    expect_refusal(with_power("<c s='9'><v>15</v></c>"), "shows a % sign that the number does not");
    expect_rows(with_power("<c t='b'><v>0</v></c>"), "skills: {id=a power=false}");
}

Test(workbook, formulas_give_their_saved_values) {
    expect_rows(with_power("<c><f>1+2</f><v>3</v></c>"), "skills: {id=a power=3}");
    expect_rows(with_power("<c t='str'><f>A1</f><v>atk</v></c>"), "skills: {id=a power=atk}");
    expect_rows(with_power("<c t='str'><f>\"\"</f><v></v></c>"), "skills: {id=a}");
    expect_refusal(with_power("<c><f>1+2</f><v/></c>"),
                   "game.xlsx[skills]:2: column \"power\": the formula has no saved value");
    expect_refusal(with_power("<c t='e'><f>1/0</f><v>#DIV/0!</v></c>"), "gives an error");
}

Test(workbook, a_formula_that_was_never_calculated_is_refused) {
    static const char zero[] = "<c><f>A1*2</f><v>0</v></c>";
    static const char six[] = "<c><f>A1*2</f><v>6</v></c>";
    expect_rows(with_power(zero), "skills: {id=a power=0}");

    calculation = "fullCalcOnLoad='true'";
    expect_refusal(with_power(zero), "the formula has not been calculated");
    expect_refusal(with_power("<c t='str'><f>A1</f><v></v></c>"), "has not been calculated");
    expect_rows(with_power(six), "skills: {id=a power=6}");
    expect_rows(with_power("<c><v>0</v></c>"), "skills: {id=a power=0}");

    calculation = "calcMode='manual' calcOnSave='0'";
    expect_refusal(with_power(six), "has not been calculated");
}

Test(workbook, a_value_that_is_written_in_both_forms_counts_once) {
    expect_rows(with_power("<c t='inlineStr'><v>42</v><is><t>42</t></is></c>"),
                "skills: {id=a power=42}");
    expect_rows(with_power("<c><is><t>42</t></is><v>42</v></c>"), "skills: {id=a power=42}");
    expect_rows(with_power("<c t='s'><v>0</v><is><t>plain</t></is></c>"),
                "skills: {id=a power=plain}");
    expect_rows(with_power("<c t='inlineStr'><v>42</v></c>"), "skills: {id=a power=42}");
}

Test(workbook, two_escapes_make_one_character_and_half_of_them_is_refused) {
    expect_rows(with_power(TEXT("_xD83D__xDD25_")), "skills: {id=a power=🔥}");
    expect_refusal(with_power(TEXT("_xD83D_x")), "damaged character");
    expect_refusal(with_power(TEXT("a_x0000_b")), "damaged character");
}

Test(workbook, an_id_keeps_the_zeros_that_its_format_shows) {
    expect_rows(LOAD("game.xlsx",
                     {"skills", SHEET(HEADER ROW("<c s='6'><v>42</v></c><c s='6'><v>42</v></c>"))}),
                "skills: {id=0042 power=42}");
}

Test(workbook, a_point_is_in_doubt_in_text_but_not_in_a_stored_number) {
    expect_refusal(with_power(TEXT("2.500")), "may mark thousands");
    expect_rows(with_power(TEXT("1.875")), "skills: {id=a power=1.875}");
    expect_rows(LOAD("game.xlsx", {"skills", SHEET(HEADER ROW(TEXT("a") TEXT("1.000.000"))
                                                       ROW(TEXT("b") "<c><v>2.345</v></c>"))}),
                "skills: {id=a power=1000000} {id=b power=2.345}");
    expect_refusal(LOAD("game.xlsx", {"skills", SHEET(HEADER ROW(TEXT("a") TEXT("1.000.000"))
                                                          ROW(TEXT("b") TEXT("2.345")))}),
                   "may mark thousands");
}

static bool is_a_list(const char *cell) {
    loaded result = with_power(cell);
    cr_expect(result.valid, "as a number: %s", result.problems);
    const table_cell *power = table_cell_find(&result.set->tables[0].rows[0], "power");

    arena pool = {0};
    table_problems problems = {0};
    bool of_numbers = table_cell_numbers(power, &pool, &problems) != NULL;
    cr_expect_eq(table_cell_list(power, &pool, &problems) != NULL, of_numbers);
    table_problems_free(&problems);
    arena_free(&pool);
    return of_numbers;
}

Test(workbook, a_list_that_became_one_number_is_refused) {
    cr_expect_not(is_a_list("<c s='7'><v>300600</v></c>"));
    cr_expect_not(is_a_list("<c s='8'><v>-1200</v></c>"));
    cr_expect(is_a_list("<c s='7'><v>300</v></c>"));
    cr_expect(is_a_list("<c><v>300600</v></c>"));
}

Test(workbook, styles_may_be_missing) {
    has_styles = false;
    expect_rows(with_power("<c s='1'><v>3</v></c>"), "skills: {id=a power=3}");
}

Test(workbook, shared_strings_join_their_runs) {
    expect_rows(with_power("<c t='s'><v>2</v></c>"), "skills: {id=a power=火球\n_x0041_}");
    expect_rows(with_power("<c t='s'><v>1</v></c>"), "skills: {id=a}");
    expect_refusal(with_power("<c t='s'><v>3</v></c>"), "lost this cell's text");
}

Test(workbook, a_date_is_not_taken_for_its_serial_number) {
    expect_refusal(with_power("<c s='4'><v>45659</v></c>"), "turned this into a date");
    expect_refusal(with_power("<c s='5'><v>45659</v></c>"), "turned this into a date");
    expect_rows(LOAD("game.xlsx", {"skills", SHEET(ROW(TEXT("id") TEXT("note") TEXT("#when"))
                                                       ROW(TEXT("a") "<c s='4'><v>1</v></c>"
                                                                     "<c s='4'><v>1</v></c>"))}),
                "skills: {id=a}");
}

Test(workbook, gaps_keep_cells_in_their_columns) {
    expect_rows(LOAD("game.xlsx", {"skills", SHEET("<row r='3'><c r='B3' t='str'><v>id</v></c>"
                                                   "<c r='AA3' t='str'><v>power</v></c></row>"
                                                   "<row r='1048576'><c r='AA1048576'><v>2</v></c>"
                                                   "<c r='XFD1048576' s='1'/></row>")}),
                "skills: {power=2}");
}

Test(workbook, a_title_may_be_merged_but_data_may_not) {
    static const char format[] = "<worksheet>" ROW(TEXT("Skills")) HEADER ROW(TEXT("a") TEXT("1"))
        ROW(TEXT("b")) "<mergeCell ref='%s'/></worksheet>";
    char *title = memory_format(format, "A1:B1");
    char *data = memory_format(format, "B3:B4");
    expect_rows(LOAD("game.xlsx", {"skills", title}), "skills: {id=a power=1} {id=b}");
    expect_refusal(LOAD("game.xlsx", {"skills", data}), ":3: column \"power\": the cell is merged");
    free(title);
    free(data);
}

Test(workbook, sheets_name_the_tables_or_else_the_file_does) {
    const char *rows = SHEET(HEADER ROW(TEXT("a")));
    expect_rows(LOAD("game.xlsx", {"Skills ", rows}, {"statuses.fire", rows}, {"#old", rows},
                     {"Sheet4", SHEET("")}),
                "skills: {id=a} statuses: {id=a}");
    expect_rows(LOAD("skills.xlsx", {"工作表1", rows}), "skills: {id=a}");
    expect_rows(LOAD("game.xlsx", {"skills", rows}, {"statusses", rows}),
                "skills: {id=a} statusses: {id=a}");
}

Test(workbook, a_sheet_of_notes_is_passed_over_with_a_warning) {
    const char *notes = SHEET(ROW(TEXT("Hello")));
    expect_warning(LOAD("game.xlsx", {"Notes", notes}, {"skills", SHEET(HEADER)}),
                   "skills:", "game.xlsx[Notes]: warning: the sheet is not read");
    expect_refusal(LOAD("game.xlsx", {"skills", notes}), "there is no header");
    expect_refusal(LOAD("skills.xlsx", {"Sheet1", notes}), "no sheet holds a table");
    expect_refusal(
        LOAD("skills.xlsx", {"Sheet1", SHEET(HEADER)}, {"Sheet2", SHEET(ROW(TEXT("a") TEXT("1")))}),
        "skills.xlsx[Sheet2]: the sheet is not read");
}

Test(workbook, what_is_no_workbook_is_explained) {
    expect_refusal(load_text("game.xlsx", "id,power\n"), "cannot read the workbook (Not a zip");
    expect_refusal(load_text("game.xlsx", "\xd0\xcf\x11\xe0"), "has a password or is an old .xls");
    expect_refusal(load_text("game.xlsx", ""), "the file is empty");
    expect_refusal(LOAD("game.xlsx", {"skills", "<worksheet>"}), "xl/0.xml: no element found");
    expect_refusal(LOAD("game.xlsx", {"skills", "<!DOCTYPE a [<!ENTITY b 'c'>]><a/>"}), "DOCTYPE");
    expect_refusal(with_power("<c r='A1'><v>1</v></c>"), "out of order");
}

// Rewrites the unpacked size that the zip's directory gives for its first part.
static loaded with_stated_size(uint32_t size) {
    buffer bytes = make_workbook((tab[]){{"skills", SHEET(HEADER)}, {0}});
    char *entry = memmem(bytes.data, bytes.length, "PK\1\2", 4);
    for (int i = 0; i < 4; i++) {
        entry[24 + i] = (char)(size >> (8 * i));
    }
    return load_made("game.xlsx", bytes);
}

Test(workbook, a_zip_bomb_is_refused_before_it_is_unpacked) {
    expect_refusal(with_stated_size(4000000000), "unpack to more than the limit of 128 MiB");
    expect_refusal(with_stated_size(10), "does not have its stated size");
}
