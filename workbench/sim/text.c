// A study for the terminal.
#include "base/text.h"
#include "workbench/sim/layout.h"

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

void study_write_text(buffer *out, const study *self) {
    arena pool = {0};
    for (const layout_section *section = layout_make(self, &pool); section != NULL;
         section = section->next) {
        text_append_safe(out, section->title);
        buffer_append_byte(out, '\n');
        write_table(out, section);
        for (const layout_row *note = section->notes; note != NULL; note = note->next) {
            buffer_format(out, "  %s%s\n", note->is_code ? "  " : "", note->cells[0]);
        }
        buffer_append_text(out, section->next != NULL ? "\n" : "");
    }
    arena_free(&pool);
}
