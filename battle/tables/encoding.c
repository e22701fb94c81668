// Works out how a text file is encoded, and never guesses without saying so.
#include <errno.h>
#include <iconv.h>
#include <utf8proc.h>

#include "base/text.h"
#include "battle/tables/loader.h"
#include "battle/tables/spelling.h"

#define ADVICE "save it as UTF-8, or name its encoding with --encoding (serve: --content-encoding)"

enum {
    ASCII_END = 0x80,
    GB2312_BYTE_MIN = 0xa1,
    FIRST_LEAD_PAST_LATIN = 0xc6,
    THREE_BYTE_LEAD = 0xe0,
    CHUNK_BYTES = 65536,
    SNIFF_BYTES = 512,
    EXAMPLE_SIZE = 25,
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

static unsigned byte_at(slice text, size_t index) {
    return index < text.length ? (unsigned char)text.data[index] : 0;
}

static bool letter_at(slice text, size_t index) {
    return spelling_is_letter((char)byte_at(text, index));
}

static const char *marked_encoding(slice bytes) {
    for (size_t i = 0; i < COUNT_OF(byte_order_marks); i++) {
        slice mark = byte_order_marks[i].bytes;
        if (bytes.length >= mark.length && memcmp(bytes.data, mark.data, mark.length) == 0) {
            return byte_order_marks[i].encoding;
        }
    }
    return NULL;
}

// Headings are ASCII, so in UTF-16 many of the first bytes are zero, all on the same side.
static const char *unmarked_utf16(slice bytes) {
    size_t length = bytes.length < SNIFF_BYTES ? bytes.length : SNIFF_BYTES;
    size_t zeros[2] = {0};
    for (size_t i = 0; i < length; i++) {
        zeros[i % 2] += bytes.data[i] == '\0' ? 1 : 0;
    }

    if (zeros[0] + zeros[1] <= length / 8) {
        return NULL;
    }
    return zeros[1] > zeros[0] ? "UTF-16LE" : "UTF-16BE";
}

// Whether UTF-8 with a few bad bytes is likelier than another encoding.
static bool is_damaged_utf8(slice bytes) {
    size_t good = 0;
    size_t bad = 0;
    for (size_t i = 0; i < bytes.length;) {
        int32_t character = 0;
        utf8proc_ssize_t length =
            utf8proc_iterate((const utf8proc_uint8_t *)bytes.data + i,
                             (utf8proc_ssize_t)(bytes.length - i), &character);
        good += length > 1 ? (size_t)length : 0;
        bad += length < 1 ? 1 : 0;
        i += length > 1 ? (size_t)length : 1;
    }
    return good > 4 * bad;
}

// Chinese comes in pairs of high bytes; Western accents stand alone or inside ASCII words.
static const char *guess_legacy(slice bytes) {
    size_t chinese = 0;
    size_t western = 0;
    for (size_t i = 0; i < bytes.length; i++) {
        if (byte_at(bytes, i) < ASCII_END) {
            continue;
        }

        bool paired = byte_at(bytes, i + 1) >= ASCII_END;
        bool in_word = letter_at(bytes, i - 1) && letter_at(bytes, i + 2);
        *(paired && !in_word ? &chinese : &western) += 1;
        i++;
    }
    return chinese > western ? "GB18030" : "WINDOWS-1252";
}

// A few Chinese characters in GBK can by chance be UTF-8 too, of letters that belong to no word.
static bool could_be_gbk(slice bytes) {
    size_t odd_letters = 0;
    for (size_t i = 0; i < bytes.length; i++) {
        unsigned lead = byte_at(bytes, i);
        if (lead < ASCII_END) {
            continue;
        }
        if (lead >= THREE_BYTE_LEAD || byte_at(bytes, i + 1) < GB2312_BYTE_MIN ||
            letter_at(bytes, i - 1) || letter_at(bytes, i + 2)) {
            return false;
        }
        odd_letters += lead >= FIRST_LEAD_PAST_LATIN ? 1 : 0;
        i++;
    }
    return odd_letters > 0;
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

static bool convert(loader *load, table_origin origin, slice bytes, const char *encoding,
                    buffer *out) {
    iconv_t converter = NULL;
    if (!open_converter(load, origin, encoding, &converter)) {
        return false;
    }

    char *input = (char *)bytes.data;
    bool valid = true;
    while (valid && bytes.length > 0) {
        char *output = buffer_reserve(out, CHUNK_BYTES);
        size_t room = CHUNK_BYTES;
        valid =
            iconv(converter, &input, &bytes.length, &output, &room) != (size_t)-1 || errno == E2BIG;
        out->length += CHUNK_BYTES - room;
    }
    iconv_close(converter);

    if (!valid || !text_is_utf8(buffer_slice(out))) {
        origin.row = line_at(out, out->length);
        table_error(load->problems, origin, "the text is not valid %s; " ADVICE, encoding);
        return false;
    }
    return true;
}

static void warn_of_guess(loader *load, table_origin origin, buffer *text, const char *doubt,
                          const char *encoding) {
    size_t start = 0;
    while (start < text->length && (unsigned char)text->data[start] < ASCII_END) {
        start++;
    }
    while (letter_at(buffer_slice(text), start - 1)) {
        start--;
    }

    char example[EXAMPLE_SIZE];
    text_copy(example, sizeof example, buffer_text(text) + start);
    example[strcspn(example, ",;\t\r\n\"")] = '\0';
    origin.row = line_at(text, start);
    table_warning(load->problems, origin, "the file %s, and was read as %s (\"%s\"); " ADVICE,
                  doubt, encoding, example);
}

static bool convert_detected(loader *load, table_origin origin, slice bytes, buffer *out) {
    const char *wide = unmarked_utf16(bytes);
    if (wide != NULL) {
        return convert(load, origin, bytes, wide, out);
    }

    if (text_is_utf8(bytes)) {
        buffer_append(out, bytes.data, bytes.length);
        if (could_be_gbk(bytes)) {
            warn_of_guess(load, origin, out, "could be GBK", "UTF-8");
        }
        return true;
    }

    const char *guess = is_damaged_utf8(bytes) ? "UTF-8" : guess_legacy(bytes);
    if (!convert(load, origin, bytes, guess, out)) {
        return false;
    }
    warn_of_guess(load, origin, out, "is not UTF-8", guess);
    return true;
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

bool loader_decode(loader *load, table_origin origin, slice bytes, const char *encoding,
                   buffer *out) {
    const char *marked = marked_encoding(bytes);
    encoding = marked != NULL ? marked : encoding;
    if (!(encoding != NULL ? convert(load, origin, bytes, encoding, out)
                           : convert_detected(load, origin, bytes, out))) {
        return false;
    }

    tidy(out);
    size_t length = strlen(buffer_text(out));
    if (length < out->length) {
        origin.row = line_at(out, length);
        table_error(load->problems, origin, "the file holds a NUL character, so it is not text");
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
