// Turns a text file into UTF-8. Its encoding is named by a byte-order mark or by the user, and is
// never guessed.
#include <iconv.h>

#include "base/text.h"
#include "battle/import/loader.h"

enum {
    UTF8_BYTES_MAX = 4, // That one byte of another encoding becomes.
};

// UTF-32LE comes before UTF-16LE, whose mark begins its own.
static const struct {
    slice bytes;
    const char *encoding;
} byte_order_marks[] = {
    {{"\xef\xbb\xbf", 3}, "UTF-8"}, {{"\xff\xfe\0\0", 4}, "UTF-32LE"},
    {{"\xff\xfe", 2}, "UTF-16LE"},  {{"\0\0\xfe\xff", 4}, "UTF-32BE"},
    {{"\xfe\xff", 2}, "UTF-16BE"},  {{"\x84\x31\x95\x33", 4}, "GB18030"},
};

static const char *marked_encoding(slice bytes) {
    for (size_t i = 0; i < COUNT_OF(byte_order_marks); i++) {
        slice mark = byte_order_marks[i].bytes;
        if (bytes.length >= mark.length && memcmp(bytes.data, mark.data, mark.length) == 0) {
            return byte_order_marks[i].encoding;
        }
    }
    return NULL;
}

static uint32_t line_at(const buffer *text, size_t offset) {
    uint32_t line = 1;
    for (size_t i = 0; i < offset; i++) {
        line += text->data[i] == '\n' ? 1 : 0;
    }
    return line;
}

static bool open_converter(loader *load, table_origin origin, const char *encoding,
                           iconv_t *converter) {
    *converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)*converter == -1) {
        table_error(load->problems, origin, "unknown encoding \"%s\"; `iconv -l` lists the names",
                    encoding);
        return false;
    }
    return true;
}

bool loader_check_encoding(loader *load) {
    iconv_t converter = NULL;
    if (load->options.encoding == NULL) {
        return true;
    }
    if (!open_converter(load, (table_origin){0}, load->options.encoding, &converter)) {
        return false;
    }

    iconv_close(converter);
    return true;
}

static bool convert(iconv_t converter, slice bytes, buffer *out) {
    char *input = (char *)bytes.data;
    size_t room = UTF8_BYTES_MAX * bytes.length;
    char *output = buffer_reserve(out, room);

    // The call without input flushes a last letter that was held back in case an accent followed.
    bool valid = iconv(converter, &input, &bytes.length, &output, &room) != (size_t)-1 &&
                 iconv(converter, NULL, NULL, &output, &room) != (size_t)-1;
    out->length = (size_t)(output - out->data);
    return valid && text_is_utf8(buffer_slice(out));
}

static void tidy(buffer *text) {
    slice mark = byte_order_marks[0].bytes;
    size_t next = 0;
    while (text->length - next >= mark.length &&
           memcmp(text->data + next, mark.data, mark.length) == 0) {
        next += mark.length;
    }

    size_t kept = 0;
    for (char previous = '\0'; next < text->length; next++) {
        char byte = text->data[next];
        if (byte != '\n' || previous != '\r') {
            text->data[kept++] = (char)(byte == '\r' ? '\n' : byte);
        }
        previous = byte;
    }
    text->length = kept;
}

bool loader_decode(loader *load, table_origin origin, slice bytes, bool is_csv, buffer *out) {
    const char *encoding = marked_encoding(bytes);
    const char *advice = "save it as UTF-8";
    if (encoding == NULL && is_csv) {
        encoding = load->options.encoding;
        advice = "save it as UTF-8 (in Excel, \"CSV UTF-8\"), or name its encoding with --encoding "
                 "(serve: --content-encoding): Excel writes gbk for Simplified Chinese, cp950 for "
                 "Traditional, cp932 for Japanese, cp949 for Korean, cp1251 for Cyrillic and "
                 "cp1252 for Western languages";
    }
    encoding = encoding != NULL ? encoding : "UTF-8";

    iconv_t converter = NULL;
    if (!open_converter(load, origin, encoding, &converter)) {
        return false;
    }
    bool valid = convert(converter, bytes, out);
    iconv_close(converter);

    tidy(out);
    size_t length = strlen(buffer_text(out));
    if (!valid || length < out->length) {
        origin.row = line_at(out, length);
        table_error(load->problems, origin, "the %s %s; %s",
                    valid ? "file holds a NUL character, so it is not" : "text is not valid",
                    encoding, advice);
        return false;
    }

    // An editor that is halfway through saving leaves an empty file, which must not pass for a
    // table without rows.
    if (out->data[strspn(out->data, " \t\n")] == '\0') {
        table_error(load->problems, origin, "the file is empty");
        return false;
    }
    return true;
}
