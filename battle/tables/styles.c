// A workbook stores percentages and dates as plain numbers. Only a cell's style tells them apart.
#include <strings.h>

#include "base/text.h"
#include "battle/tables/workbook.h"

enum {
    FORMAT_ID_MAX = 4095, // Excel stops at a few hundred.
};

// The formats that ECMA-376 builds in, with those of East Asian and Thai editions.
static const struct {
    uint32_t first;
    uint32_t last;
    number_look look;
} built_in[] = {
    {9, 10, NUMBER_PERCENT}, {14, 22, NUMBER_DATE},    {27, 36, NUMBER_DATE}, {45, 47, NUMBER_DATE},
    {50, 58, NUMBER_DATE},   {67, 68, NUMBER_PERCENT}, {71, 81, NUMBER_DATE},
};

typedef struct style_reading {
    workbook *book;
    char looks[FORMAT_ID_MAX + 1];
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
        code += skipped > 0 ? skipped : 1;
    }
    return NUMBER_PLAIN;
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
        read->looks[id] = (char)look_of(package_attribute(attributes, "formatCode"));
    } else if (read->in_cell_styles && text_equal(name, "xf")) {
        buffer_append_byte(&read->book->looks, (char)(known ? read->looks[id] : NUMBER_PLAIN));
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
            read.looks[id] = (char)built_in[i].look;
        }
    }
    return package_read(&book->file, part, (package_handlers){.start = on_start, .end = on_end},
                        &read);
}
