#include <criterion/criterion.h>

#include "base/codec.h"

Test(codec, has_exact_bytes_and_reads_them_back) {
    buffer out = {0};
    codec_put_unsigned(&out, 300);
    codec_put_signed(&out, -2);
    codec_put_bytes(&out, slice_of("hi"));
    cr_expect_str_eq(buffer_text(&out), "\xac\x02\x03\x02hi");
    codec_put_signed(&out, INT64_MIN);

    codec_reader reader = {.rest = buffer_slice(&out)};
    char text[3];
    cr_expect_eq(codec_get_unsigned(&reader, 300), 300);
    cr_expect_eq(codec_get_signed(&reader), -2);
    codec_get_text(&reader, text, sizeof text);
    cr_expect_str_eq(text, "hi");
    cr_expect_eq(codec_get_signed(&reader), INT64_MIN);
    cr_expect_not(reader.failed);
    buffer_free(&out);
}

Test(codec, fails_on_truncated_and_oversized_fields) {
    codec_reader truncated = {.rest = slice_of("\x05hi")};
    cr_expect_eq(codec_get_bytes(&truncated).length, 0);
    cr_expect(truncated.failed);

    codec_reader oversized = {.rest = slice_of("\x05\x01")};
    cr_expect_eq(codec_get_unsigned(&oversized, 4), 0);
    cr_expect_eq(codec_get_unsigned(&oversized, 4), 0);
    cr_expect(oversized.failed);
}
