// A workbook stores percentages, dates and 007 as plain numbers. Only a cell's style tells them
// apart.
#include <strings.h>

#include "base/text.h"
#include "battle/import/workbook.h"

enum {
    FORMAT_ID_MAX = 4095, // Excel stops at a few hundred.
};

// The formats that ECMA-376 builds in, with those of East Asian and Thai editions.
static const struct {
    uint32_t first;
    uint32_t last;
    number_format format;
} built_in[] = {
    {3, 8, {.groups = true}},           {9, 10, {.look = NUMBER_PERCENT}},
    {14, 22, {.look = NUMBER_DATE}},    {27, 36, {.look = NUMBER_DATE}},
    {37, 44, {.groups = true}},         {45, 47, {.look = NUMBER_DATE}},
    {50, 58, {.look = NUMBER_DATE}},    {61, 62, {.groups = true}},
    {67, 68, {.look = NUMBER_PERCENT}}, {71, 81, {.look = NUMBER_DATE}},
};

typedef struct style_reading {
    workbook *book;
    number_format formats[FORMAT_ID_MAX + 1];
    bool in_formats;
    bool in_cell_styles;
} style_reading;

// Returns the length of the literal text, or of the colour or locale, that a format starts with.
static size_t decoration_length(const char *code) {
    if (*code == '"' || (*code == '[' && strchr("hms", code[1]) == NULL)) {
        size_t inside = strcspn(code + 1, *code == '"' ? "\"" : "]");
        return 1 + inside + (code[1 + inside] != '\0' ? 1 : 0);
    }
    return strchr("\\_*", *code) != NULL && code[1] != '\0' ? 2 : 0;
}

static number_look look_of(const char *code) {
    number_look look = NUMBER_PLAIN;
    while (*code != '\0') {
        size_t skipped = decoration_length(code);
        if (skipped == 0 && *code == '%') {
            return NUMBER_PERCENT;
        }
        if (strncasecmp(code, "standard", strlen("standard")) == 0) {
            return NUMBER_PLAIN;
        }
        if (skipped == 0 && strchr("ymdhsYMDHS", *code) != NULL) {
            return NUMBER_DATE;
        }
        if (strchr("\"\\", *code) != NULL && memchr(code, '%', skipped) != NULL) {
            look = NUMBER_WITH_PERCENT_SIGN;
        }
        code += skipped > 0 ? skipped : 1;
    }
    return look;
}

static number_format format_of(const char *code) {
    number_format format = {.look = look_of(code)};
    while (*code != '\0' && strchr(".;/", *code) == NULL) {
        size_t skipped = decoration_length(code);
        format.groups |= code[0] == ',' && (code[1] == '#' || code[1] == '0');
        if (code[0] == '0' && format.digits < UINT8_MAX) {
            format.digits++;
        }
        code += skipped > 0 ? skipped : 1;
    }
    return format;
}

static bool on_start(void *context, const char *name, const char **attributes) {
    style_reading *read = context;
    uint32_t id = 0;
    bool known = package_number(package_attribute(attributes, "numFmtId"), &id);
    known = known && id <= FORMAT_ID_MAX;

    if (text_equal(name, "numFmts")) {
        read->in_formats = true;
    } else if (text_equal(name, "cellXfs")) {
        read->in_cell_styles = true;
    } else if (read->in_formats && known) {
        read->formats[id] = format_of(package_attribute(attributes, "formatCode"));
    } else if (read->in_cell_styles && text_equal(name, "xf")) {
        number_format format = known ? read->formats[id] : (number_format){0};
        buffer_append(&read->book->formats, &format, sizeof format);
    }
    return true;
}

static bool on_end(void *context, const char *name) {
    style_reading *read = context;
    read->in_formats = read->in_formats && !text_equal(name, "numFmts");
    read->in_cell_styles = read->in_cell_styles && !text_equal(name, "cellXfs");
    return true;
}

bool workbook_read_styles(workbook *book, const char *part) {
    style_reading read = {.book = book};
    for (size_t i = 0; i < COUNT_OF(built_in); i++) {
        for (uint32_t id = built_in[i].first; id <= built_in[i].last; id++) {
            read.formats[id] = built_in[i].format;
        }
    }
    return package_read(&book->file, part, (package_handlers){.start = on_start, .end = on_end},
                        &read);
}

number_format workbook_format(const workbook *book, uint32_t style) {
    number_format format = {0};
    if (style < book->formats.length / sizeof format) {
        memcpy(&format, book->formats.data + style * sizeof format, sizeof format);
    }
    return format;
}
