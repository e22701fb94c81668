#include "workbench/narration/styled.h"

#include "base/text.h"

static const char *const sequences[] = {
    [STYLE_PLAIN] = "",          [STYLE_FAINT] = "\033[2m", [STYLE_STRONG] = "\033[1m",
    [STYLE_GOOD] = "\033[32m",   [STYLE_BAD] = "\033[31m",  [STYLE_NOTICE] = "\033[33m",
    [STYLE_FRIEND] = "\033[36m", [STYLE_FOE] = "\033[35m",
};

static VPRINTF_LIKE(3) void styled_vwrite(styled_text *out, styled_style style, const char *format,
                                          va_list arguments) {
    buffer raw = {0};
    buffer_vformat(&raw, format, arguments);
    bool painted = out->colour && style != STYLE_PLAIN && raw.length > 0;

    buffer_append_text(&out->bytes, painted ? sequences[style] : "");
    size_t start = out->bytes.length;
    text_append_safe(&out->bytes, buffer_text(&raw));
    out->column += text_width(buffer_text(&out->bytes) + start);
    buffer_append_text(&out->bytes, painted ? "\033[0m" : "");
    buffer_free(&raw);
}

void styled_write(styled_text *out, styled_style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    styled_vwrite(out, style, format, arguments);
    va_end(arguments);
}

void styled_line(styled_text *out, styled_style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    styled_vwrite(out, style, format, arguments);
    va_end(arguments);
    styled_end_line(out);
}

void styled_end_line(styled_text *out) {
    while (out->column > 0 && out->bytes.length > 0 &&
           out->bytes.data[out->bytes.length - 1] == ' ') {
        out->bytes.length--;
    }
    buffer_append_byte(&out->bytes, '\n');
    out->column = 0;
}

void styled_tab(styled_text *out, size_t column) {
    do {
        buffer_append_byte(&out->bytes, ' ');
    } while (++out->column < column);
}

void styled_bar(styled_text *out, double part, double whole, int width) {
    double share = part > 0 && whole > 0 ? part / whole : 0;
    int filled = share >= 1 ? width : (int)(share * width);
    filled = filled == 0 && share > 0 ? 1 : filled;

    styled_style style = share > 0.25 ? STYLE_NOTICE : STYLE_BAD;
    buffer cells = {0};
    for (int i = 0; i < filled; i++) {
        buffer_append_text(&cells, "█");
    }
    styled_write(out, share > 0.5 ? STYLE_GOOD : style, "%s", buffer_text(&cells));

    cells.length = 0;
    for (int i = filled; i < width; i++) {
        buffer_append_text(&cells, "░");
    }
    styled_write(out, STYLE_FAINT, "%s", buffer_text(&cells));
    buffer_free(&cells);
}

static size_t width_of(slice word) {
    buffer plain = {0};
    for (size_t i = 0; i < word.length; i++) {
        if (word.data[i] == '\033') {
            i += strcspn(word.data + i, "m");
        } else {
            buffer_append_byte(&plain, word.data[i]);
        }
    }

    size_t width = text_width(buffer_text(&plain));
    buffer_free(&plain);
    return width;
}

void styled_wrap(buffer *out, const char *lines, size_t columns) {
    static const char indent[] = "     ";
    size_t column = 0;

    while (*lines != '\0') {
        size_t gap = strspn(lines, " ");
        slice word = {lines + gap, strcspn(lines + gap, " \n")};
        size_t width = width_of(word);

        if (column > strlen(indent) && width > 0 && column + gap + width > columns) {
            buffer_format(out, "\n%s", indent);
            column = strlen(indent) + width;
        } else {
            buffer_append(out, lines, gap);
            column += gap + width;
        }
        buffer_append(out, word.data, word.length);

        lines = word.data + word.length;
        if (*lines == '\n') {
            buffer_append_byte(out, *lines++);
            column = 0;
        }
    }
}
