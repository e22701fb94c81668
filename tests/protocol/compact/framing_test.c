#include "protocol/compact/framing.h"

#include <criterion/criterion.h>
#include <sys/param.h>

enum {
    BYTES_MAX = 300,
};

TestSuite(mixed_stream, .timeout = 60);

// Frames of every length, each followed by a line. Their bytes look like the start of lines.
Test(mixed_stream, frames_and_lines_are_told_apart_however_they_are_cut) {
    char filler[BYTES_MAX];
    buffer stream = {0};
    for (size_t length = 1; length <= BYTES_MAX; length++) {
        filler[length - 1] = length % 2 == 0 ? '\n' : '{';
        frame_write_binary(&stream, (slice){filler, length});
        buffer_append_text(&stream, "{}\n");
    }

    for (size_t piece = 1; piece < stream.length; piece *= 7) {
        frame_reader reader = {0};
        size_t count = 0;
        bool as_written = true;
        for (size_t at = 0; at < stream.length; at += piece) {
            slice input = {stream.data + at, MIN(piece, stream.length - at)};
            slice got;
            frame_progress progress;
            while ((progress = frame_read_mixed(&reader, &input, BYTES_MAX, &got)) <
                   FRAME_NEED_MORE) {
                bool is_frame = count++ % 2 == 0;
                slice due = is_frame ? (slice){filler, (count + 1) / 2} : slice_of("{}");
                as_written = as_written && is_frame == (progress == FRAME_BINARY) &&
                             got.length == due.length &&
                             memcmp(got.data, due.data, due.length) == 0;
            }
        }
        cr_expect(as_written && count == 2 * BYTES_MAX, "in pieces of %zu", piece);
        frame_reader_free(&reader);
    }
    buffer_free(&stream);
}

Test(mixed_stream, a_length_that_is_too_great_is_refused_at_once) {
    static const char *const lengths[] = {"\xad\x02", "\x80\x80\x80\x80\x80\x80\x80\x80"};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        frame_reader reader = {0};
        slice input = slice_of(lengths[i]);
        cr_expect_eq(frame_read_mixed(&reader, &input, BYTES_MAX, &(slice){0}), FRAME_TOO_LARGE);
        frame_reader_free(&reader);
    }
}
