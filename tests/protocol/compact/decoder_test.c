#include <criterion/criterion.h>
#include <stdlib.h>

#include "base/file.h"
#include "tests/protocol/compact/stream.h"
#include "tests/protocol/parsing.h"

static arena pool;
static buffer frame;
static compact_decoder decoder;
static failure why;

static void tear_down(void) {
    compact_decoder_free(&decoder);
    buffer_free(&frame);
    arena_free(&pool);
}

TestSuite(decoder, .fini = tear_down, .timeout = 60);

// Adds the pairs of hex digits that the text begins with.
static void add(const char *hex) {
    for (hex += strspn(hex, " "); strspn(hex, "0123456789ABCDEF") == 2; hex += strspn(hex, " ")) {
        char *end = NULL;
        compact_write_byte(&frame, strtoul(hex, &end, 16));
        hex = end;
    }
}

static void add_times(int count, const char *hex) {
    for (int i = 0; i < count; i++) {
        add(hex);
    }
}

// Takes the frame, and returns its message as JSON, or "", or why it was refused.
static const char *decode(void) {
    slice rest = buffer_slice(&frame);
    frame.length = 0;
    if (!compact_take_definitions(&decoder, &rest, &why)) {
        return why.message;
    }
    return rest.length == 0
               ? ""
               : json_print_in(&pool, compact_decode(&decoder, rest, &pool, &why), why.message);
}

Test(decoder, the_examples_in_the_docs_mean_what_they_say) {
    buffer page = {0};
    cr_assert(file_read(TURNSTONE_SOURCE_FOLDER "/docs/compact.md", 1 << 20, &page, &why));
    char *rest = strstr(buffer_text(&page), "```compact");
    size_t examples = 0;

    for (const char *line = NULL; (line = strsep(&rest, "\n")) != NULL;) {
        if (line[0] != '=') {
            add(line);
            continue;
        }
        const char *expected =
            line[1] != '\0' ? json_print_in(&pool, parse_in(&pool, line + 1), "") : "";
        cr_expect_str_eq(decode(), expected);
        examples++;
    }
    cr_expect_eq(examples, 4);
    buffer_free(&page);
}

// The start of a message whose one member, "a", follows.
#define MESSAGE "EC 01 E9 01 61 "

Test(decoder, a_frame_that_breaks_a_rule_is_refused) {
    static const char *const cases[][2] = {
        {MESSAGE, "the frame ends too soon"},
        {MESSAGE "E9 05 61", "the frame ends too soon"},
        {MESSAGE "EB FF FF FF 7F 01", "the frame ends too soon"},
        {MESSAGE "01 01", "bytes follow the message"},
        {"D0", "the message is no object"},
        {"EC 01 01 01", "a key is not a good string"},
        {MESSAGE "BF FF", "it names an entry that is not defined"},
        {MESSAGE "F0", "a hole or an echo is outside a definition"},
        {MESSAGE "EF 00 01", "a definition stands where a value should"},
        {MESSAGE "DC 80 80 80 80 80 80 80 10", "a varint is unfinished or too large"},
        {MESSAGE "DC 80 80 80 80 80 80 80 80 00", "a varint is unfinished or too large"},
        {MESSAGE "E9 01 FF", "a string is not UTF-8, or holds a NUL"},
        {MESSAGE "E9 01 00", "a string is not UTF-8, or holds a NUL"},
        {MESSAGE "EA 03 6E 61 6E", "a number is not written as in JSON"},
        {"EF 80 40 01", "an entry's number is too large"},
        {"EF 00 F0", "a definition is only a hole or an echo"},
        {"EF 00 01 EF 01 D1 60", "a definition names an entry that is not a string"},
        {"EF 00 " MESSAGE "F9 60", "an echo's register holds no number"},
        {"EF 00 D2 F1 F9 " MESSAGE "60 E8", "an echo's register holds no number"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        add(cases[i][0]);
        cr_expect_str_eq(decode(), cases[i][1], "%s: %s", cases[i][0], why.message);
    }
}

Test(decoder, depth_is_limited_also_through_holes) {
    add("EF 00 D1 F0 " MESSAGE);
    add_times(COMPACT_DEPTH_MAX - 1, "60");
    add("01");
    cr_expect_eq(decode()[0], '{');

    add(MESSAGE);
    add_times(COMPACT_DEPTH_MAX, "60");
    add("01");
    cr_expect_str_eq(decode(), "it is nested too deeply");
}

Test(decoder, a_few_bytes_cannot_ask_for_much_memory) {
    add("EF 00 D4 ED 00 FF ED 00 FF ED 00 FF ED 00 FF");
    cr_expect_str_eq(decode(), "it has too many values");
    add("EF 00 D4 ED 00 FF ED 00 FF ED 00 FF ED 00 FE " MESSAGE "EB E8 07");
    add_times(1000, "60");
    cr_expect_str_eq(decode(), "it has too many values");

    add("EF 00 E9 FE 3F");
    add_times(8190, "61");
    cr_expect_str_eq(decode(), "a definition is too long");

    add("EF 00 E9 FD 3F");
    add_times(8189, "61");
    for (int entry = 1; entry < 10; entry++) {
        compact_write_byte(&frame, COMPACT_DEFINE);
        compact_write_varint(&frame, entry);
        add("EB E8 07");
        add_times(1000, "60");
    }
    cr_expect_str_eq(decode(), "the entries take too much memory");
}

Test(decoder, replacing_an_entry_changes_no_other) {
    add("EF 00 E9 01 61 EF 01 EC 01 60 60 EF 00 E9 01 62 61");
    cr_expect_str_eq(decode(), "{\"a\":\"a\"}");
}

Test(decoder, a_head_ends_where_a_list_begins) {
    add("EF 00 EC 03 E9 01 61 F0 E9 01 62 F0 E9 01 63 F0 60 07 D1 08 09");
    slice rest = buffer_slice(&frame);
    cr_assert(compact_take_definitions(&decoder, &rest, &why));
    const cJSON *head = compact_decode_head(&decoder, &rest, &pool, &why);
    cr_expect_str_eq(json_print_in(&pool, head, why.message), "{\"a\":7}");
    cr_expect_eq(rest.length, 3);
}
