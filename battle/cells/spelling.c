#include "battle/cells/spelling.h"

#include <stdlib.h>
#include <utf8proc.h>

enum {
    ASCII_END = 0x80,
    FULL_WIDTH_FIRST = 0xff01,
    FULL_WIDTH_LAST = 0xff5e,
    FULL_WIDTH_OFFSET = 0xfee0,
    ZERO_WIDTH_SPACE = 0x200b,
    LEFT_TO_RIGHT_MARK = 0x200e,
    RIGHT_TO_LEFT_MARK = 0x200f,
    WORD_JOINER = 0x2060,
    BYTE_ORDER_MARK = 0xfeff,
};

// The wide commas are never decimal commas, which the space after them says.
static const struct {
    int32_t character;
    const char *twin;
} twins[] = {
    {u'，', ", "}, {u'、', ", "}, {u'。', "."}, {u'【', "["}, {u'】', "]"}, {u'‘', "'"},
    {u'’', "'"},   {u'“', "\""},  {u'”', "\""}, {u'−', "-"},  {u'–', "-"},  {u'‑', "-"},
    {u'×', "*"},   {u'÷', "/"},   {u'≤', "<="}, {u'≥', ">="}, {u'≠', "!="},
};

// Takes one character, or one invalid byte, off the front of text that is not empty.
static int32_t take_character(slice *text) {
    int32_t character = (unsigned char)*text->data;
    utf8proc_ssize_t length = 1;
    if (character >= ASCII_END) {
        length = utf8proc_iterate((const utf8proc_uint8_t *)text->data,
                                  (utf8proc_ssize_t)text->length, &character);
    }

    size_t taken = length > 0 ? (size_t)length : 1;
    text->data += taken;
    text->length -= taken;
    return character;
}

static bool is_invisible(int32_t character) {
    return character == ZERO_WIDTH_SPACE || character == WORD_JOINER ||
           character == BYTE_ORDER_MARK || character == LEFT_TO_RIGHT_MARK ||
           character == RIGHT_TO_LEFT_MARK;
}

static bool is_space(int32_t character) {
    if (character < ASCII_END) {
        return character == ' ' || (character >= '\t' && character <= '\r');
    }
    return utf8proc_category(character) == UTF8PROC_CATEGORY_ZS;
}

slice spelling_trim(slice text) {
    const char *start = NULL;
    const char *end = NULL;
    while (text.length > 0) {
        const char *here = text.data;
        int32_t character = take_character(&text);
        if (!is_space(character) && !is_invisible(character)) {
            start = start != NULL ? start : here;
            end = text.data;
        }
    }
    return start != NULL ? (slice){start, (size_t)(end - start)} : slice_of("");
}

const char *spelling_compose(arena *pool, const char *text) {
    const char *next = text;
    while (*next != '\0' && (unsigned char)*next < ASCII_END) {
        next++;
    }

    char *composed = *next != '\0' ? (char *)utf8proc_NFC((const utf8proc_uint8_t *)text) : NULL;
    const char *kept = composed != NULL ? arena_string(pool, composed) : text;
    free(composed);
    return kept;
}

static void append_twin(buffer *out, int32_t character, slice original) {
    for (size_t i = 0; i < COUNT_OF(twins); i++) {
        if (twins[i].character == character) {
            buffer_append_text(out, twins[i].twin);
            return;
        }
    }

    if (character >= FULL_WIDTH_FIRST && character <= FULL_WIDTH_LAST) {
        buffer_append_byte(out, (char)(character - FULL_WIDTH_OFFSET));
    } else if (is_space(character)) {
        buffer_append_byte(out, ' ');
    } else if (!is_invisible(character)) {
        buffer_append(out, original.data, original.length);
    }
}

void spelling_append_ascii(buffer *out, slice text) {
    while (text.length > 0) {
        const char *start = text.data;
        int32_t character = take_character(&text);
        if ((unsigned char)*start < ASCII_END) {
            buffer_append_byte(out, *start);
        } else {
            append_twin(out, character, (slice){start, (size_t)(text.data - start)});
        }
    }
}

void spelling_append_name(buffer *out, slice text) {
    size_t start = out->length;
    spelling_append_ascii(out, spelling_trim(text));

    size_t kept = start;
    bool in_gap = false;
    for (size_t i = start; i < out->length; i++) {
        char byte = out->data[i];
        bool is_gap = byte == '-' || is_space((unsigned char)byte < ASCII_END ? byte : '_');
        if (!is_gap) {
            out->data[kept++] = (char)(byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte);
        } else if (!in_gap) {
            out->data[kept++] = '_';
        }
        in_gap = is_gap;
    }
    out->length = kept;
}

const char *spelling_name(arena *pool, const char *key) {
    if (key[strspn(key, "abcdefghijklmnopqrstuvwxyz_0123456789")] == '\0') {
        return key;
    }

    buffer name = {0};
    spelling_append_name(&name, slice_of(key));
    const char *copy = arena_copy(pool, name.data, name.length);
    buffer_free(&name);
    return copy;
}
