// Text for a terminal. Everything written through here has its control characters made visible, so
// the only escape sequences in the result are the styles' own.
#pragma once

#include <stdbool.h>

#include "base/buffer.h"

typedef enum styled_style {
    STYLE_PLAIN,
    STYLE_FAINT,
    STYLE_STRONG,
    STYLE_GOOD,
    STYLE_BAD,
    STYLE_NOTICE,
    STYLE_FRIEND,
    STYLE_FOE,
} styled_style;

// Set `colour` in a zeroed one. Release `bytes` with buffer_free.
typedef struct styled_text {
    buffer bytes;
    bool colour;
    size_t column;
} styled_text;

PRINTF_LIKE(3) void styled_write(styled_text *out, styled_style style, const char *format, ...);

// Writes, and ends the line.
PRINTF_LIKE(3) void styled_line(styled_text *out, styled_style style, const char *format, ...);
void styled_end_line(styled_text *out);

// Writes spaces up to this column, and at least one.
void styled_tab(styled_text *out, size_t column);

// Draws `part` of `whole` as a bar of `width` columns.
void styled_bar(styled_text *out, double part, double whole, int width);

// Appends styled lines to `out`, breaking between words those that are wider than `columns`.
void styled_wrap(buffer *out, const char *lines, size_t columns);
