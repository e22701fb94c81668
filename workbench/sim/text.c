// A study for the terminal.
#include <inttypes.h>

#include "base/text.h"
#include "workbench/sim/layout.h"

enum {
    MARKS_MAX = 60,
};

static void write_table(buffer *out, const layout_section *section) {
    size_t widths[LAYOUT_COLUMNS_MAX] = {0};
    for (const layout_row *row = section->rows; row != NULL; row = row->next) {
        for (size_t i = 0; i < row->count; i++) {
            size_t width = text_width(row->cells[i]);
            widths[i] = width > widths[i] ? width : widths[i];
        }
    }

    for (const layout_row *row = section->rows; row != NULL; row = row->next) {
        for (size_t i = 0; i < row->count; i++) {
            int gap = (int)(widths[i] - text_width(row->cells[i]));
            bool is_text = i < section->text_columns;
            buffer_format(out, "  %*s%s%*s", is_text ? 0 : gap, "", row->cells[i],
                          is_text ? gap : 0, "");
        }
        buffer_append_byte(out, '\n');
    }
}

// One mark for each day, or for the last of each few.
static void write_series(buffer *out, const layout_series *series) {
    static const char *const marks[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    int64_t most = 1;
    for (size_t i = 0; i < series->count; i++) {
        most = fixed_max(most, series->values[i]);
    }

    size_t count = series->count < MARKS_MAX ? series->count : MARKS_MAX;
    buffer_append_text(out, "  ");
    for (size_t i = 1; i <= count; i++) {
        int64_t value = fixed_max(0, series->values[i * series->count / count - 1]);
        buffer_append_text(out, marks[value * (int64_t)(COUNT_OF(marks) - 1) / most]);
    }
    buffer_append_text(out, "  ");
    text_append_safe(out, series->name);
    buffer_format(out, ", %" PRId64 " to %" PRId64 "\n", series->values[0],
                  series->values[series->count - 1]);
}

void layout_write_text(buffer *out, const layout_section *sections) {
    for (const layout_section *section = sections; section != NULL; section = section->next) {
        text_append_safe(out, section->title);
        buffer_append_byte(out, '\n');
        for (const layout_series *series = section->series; series != NULL; series = series->next) {
            write_series(out, series);
        }
        write_table(out, section);
        for (const layout_row *note = section->notes; note != NULL; note = note->next) {
            buffer_format(out, "  %s%s\n", note->is_code ? "  " : "", note->cells[0]);
        }
        buffer_append_text(out, section->next != NULL ? "\n" : "");
    }
}

void study_write_text(buffer *out, const study *self) {
    arena pool = {0};
    layout_write_text(out, layout_make(self, &pool));
    arena_free(&pool);
}
