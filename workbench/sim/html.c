// A study as one page, with no script and nothing to fetch.
#include <inttypes.h>
#include <math.h>

#include "base/file_set.h"
#include "base/text.h"
#include "workbench/sim/layout.h"

// The charts' measures, in pixels.
enum {
    CHART_WIDTH = 860,
    PLOT_LEFT = 150,
    PLOT_WIDTH = 640,
    RATE_ROW_HEIGHT = 34,
    AXIS_HEIGHT = 26,
    HISTOGRAM_HEIGHT = 130,
    SMALL_HISTOGRAM_HEIGHT = 56,
    GAP = 10,
};

enum {
    BINS_MAX = 32,
    LABELS_MAX = 16,
    LABEL_BYTES_MAX = 22,
    RATE_STEP = 25,
    PERCENT = 100,
};

// Every trial's histogram has the same bins.
typedef struct bins {
    int first;
    int rounds; // In each.
    int count;
    int64_t fullest;
} bins;

extern const file_set sim_page;

static void write_element(buffer *out, const char *tag, const char *attributes, const char *text) {
    buffer_format(out, "<%s%s>", tag, attributes);
    text_append_markup(out, text);
    buffer_format(out, "</%s>", tag);
}

static void begin_chart(buffer *out, const char *title, int height) {
    buffer_format(out, "<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s\">\n", CHART_WIDTH,
                  height, title);
}

static void write_label(buffer *out, const char *text, int y) {
    char label[LABEL_BYTES_MAX];
    text_copy(label, sizeof label, text);
    buffer_format(out, "<text class=\"label\" x=\"%d\" y=\"%d\">", PLOT_LEFT - GAP, y);
    text_append_markup(out, label);
    buffer_append_text(out, "</text>\n");
}

static void write_win_rates(buffer *out, const study *self) {
    int bottom = (int)self->count * RATE_ROW_HEIGHT;
    begin_chart(out, "Win rates with their 95% intervals", bottom + AXIS_HEIGHT);
    for (int percent = 0; percent <= PERCENT; percent += RATE_STEP) {
        int x = PLOT_LEFT + PLOT_WIDTH * percent / PERCENT;
        buffer_format(out,
                      "<path class=\"grid\" d=\"M%d 0V%d\"/><text class=\"tick\" x=\"%d\" "
                      "y=\"%d\">%d%%</text>\n",
                      x, bottom, x, bottom + AXIS_HEIGHT / 2, percent);
    }

    for (size_t i = 0; i < self->count; i++) {
        study_estimate rate = study_win_rate(&self->trials[i]);
        int y = (int)i * RATE_ROW_HEIGHT + RATE_ROW_HEIGHT / 2;
        double high = PLOT_LEFT + PLOT_WIDTH * rate.high;
        write_label(out, self->trials[i].label, y);
        buffer_format(out, "<rect class=\"bar\" x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"%d\"/>",
                      PLOT_LEFT, y - GAP, PLOT_WIDTH * rate.value, 2 * GAP);
        buffer_format(out, "<path class=\"interval\" d=\"M%.1f %dv%dm0 -%dH%.1fm0 -%dv%d\"/>",
                      PLOT_LEFT + PLOT_WIDTH * rate.low, y - GAP / 2, GAP, GAP / 2, high, GAP / 2,
                      GAP);
        buffer_format(out, "<text x=\"%.1f\" y=\"%d\">%.1f%%</text>\n", high + GAP, y,
                      PERCENT * rate.value);
    }
    buffer_append_text(out, "</svg>\n");
}

static int64_t count_in_bin(const trial *run, bins scale, int bin) {
    int64_t count = 0;
    int first = scale.first + bin * scale.rounds;
    for (int rounds = first; rounds < first + scale.rounds && rounds <= run->totals.rounds_max;
         rounds++) {
        count += run->totals.rounds[rounds];
    }
    return count;
}

static bins choose_bins(const study *self) {
    bins scale = {.first = PACK_ROUNDS_MAX};
    int last = 0;
    for (size_t i = 0; i < self->count; i++) {
        scale.first = (int)fixed_min(scale.first, study_rounds_within(&self->trials[i], 0));
        last = (int)fixed_max(last, self->trials[i].totals.rounds_max);
    }
    scale.rounds = (last - scale.first) / BINS_MAX + 1;
    scale.count = (last - scale.first) / scale.rounds + 1;

    for (size_t i = 0; i < self->count; i++) {
        for (int bin = 0; bin < scale.count; bin++) {
            scale.fullest = fixed_max(scale.fullest, count_in_bin(&self->trials[i], scale, bin));
        }
    }
    return scale;
}

static void write_histograms(buffer *out, const study *self) {
    bins scale = choose_bins(self);
    int height = self->count > 2 ? SMALL_HISTOGRAM_HEIGHT : HISTOGRAM_HEIGHT;
    double width = (double)PLOT_WIDTH / fmax(scale.count, GAP);
    begin_chart(out, "How many battles took each number of rounds",
                (int)self->count * height + AXIS_HEIGHT);

    for (size_t i = 0; i < self->count; i++) {
        const trial *run = &self->trials[i];
        int bottom = (int)(i + 1) * height;
        write_label(out, run->label, bottom - GAP);
        buffer_format(out, "<path class=\"grid\" d=\"M%d %dh%d\"/>\n", PLOT_LEFT, bottom,
                      PLOT_WIDTH);
        for (int bin = 0; bin < scale.count; bin++) {
            double count = (double)count_in_bin(run, scale, bin);
            double tall = (height - GAP) * count / (double)scale.fullest;
            buffer_format(out,
                          "<rect class=\"bar\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" "
                          "height=\"%.1f\"><title>%.0f battles</title></rect>\n",
                          PLOT_LEFT + bin * width + 1, bottom - tall, width - 2, tall, count);
        }
    }

    for (int bin = 0; bin < scale.count; bin += (scale.count - 1) / LABELS_MAX + 1) {
        buffer_format(out, "<text class=\"tick\" x=\"%.1f\" y=\"%d\">%d</text>\n",
                      PLOT_LEFT + bin * width + width / 2,
                      (int)self->count * height + AXIS_HEIGHT / 2,
                      scale.first + bin * scale.rounds);
    }
    buffer_append_text(out, "</svg>\n");
}

static void write_series(buffer *out, const layout_series *series) {
    int64_t most = 1;
    for (size_t i = 0; i < series->count; i++) {
        most = fixed_max(most, series->values[i]);
    }

    int bottom = HISTOGRAM_HEIGHT - AXIS_HEIGHT;
    double width = (double)PLOT_WIDTH / fmax(1, (double)series->count - 1);
    begin_chart(out, "The value at the end of each day", HISTOGRAM_HEIGHT);
    write_label(out, series->name, bottom / 2);
    buffer_format(out, "<path class=\"grid\" d=\"M%d %dh%dM%d %dh%d\"/>", PLOT_LEFT, GAP,
                  PLOT_WIDTH, PLOT_LEFT, bottom, PLOT_WIDTH);
    buffer_format(out, "<text class=\"label\" x=\"%d\" y=\"%d\">%" PRId64 "</text>",
                  PLOT_LEFT - GAP, GAP, most);
    buffer_append_text(out, "<polyline class=\"line\" points=\"");
    for (size_t i = 0; i < series->count; i++) {
        buffer_format(out, "%.1f,%.1f ", PLOT_LEFT + (double)i * width,
                      bottom - (bottom - GAP) * fmax(0, (double)series->values[i]) / (double)most);
    }
    buffer_append_text(out, "\"/>\n");
    for (size_t i = 0; i < series->count; i += (series->count - 1) / LABELS_MAX + 1) {
        buffer_format(out, "<text class=\"tick\" x=\"%.1f\" y=\"%d\">%zu</text>\n",
                      PLOT_LEFT + (double)i * width, bottom + AXIS_HEIGHT / 2, i);
    }
    buffer_append_text(out, "</svg>\n");
}

static void write_table(buffer *out, const layout_section *section) {
    double longest = 1;
    for (const layout_row *row = section->rows; row != NULL; row = row->next) {
        longest = fmax(longest, row->bar);
    }

    buffer_append_text(out, "<div class=\"table\"><table>\n");
    for (const layout_row *row = section->rows; row != NULL; row = row->next) {
        buffer_format(out, "<tr class=\"side%d\">", row->side);
        for (size_t i = 0; i < row->count; i++) {
            write_element(out, row == section->rows ? "th" : "td",
                          i < section->text_columns ? "" : " class=\"number\"", row->cells[i]);
        }
        if (section->has_bars) {
            buffer_format(out, "<td class=\"bars\"><div style=\"width:%.1f%%\"></div></td>",
                          PERCENT * row->bar / longest);
        }
        buffer_append_text(out, "</tr>\n");
    }
    buffer_append_text(out, "</table></div>\n");
}

static void write_section(buffer *out, const study *self, const layout_section *section,
                          bool is_first) {
    buffer_append_text(out, is_first ? "<header>" : "<section>");
    write_element(out, is_first ? "h1" : "h2", "", section->title);
    if (self != NULL && section->chart != CHART_NONE) {
        (section->chart == CHART_WIN_RATES ? write_win_rates : write_histograms)(out, self);
    }
    for (const layout_series *series = section->series; series != NULL; series = series->next) {
        write_series(out, series);
    }
    if (section->rows != NULL) {
        write_table(out, section);
    }
    for (const layout_row *note = section->notes; note != NULL; note = note->next) {
        write_element(out, note->is_code ? "pre" : "p", "", note->cells[0]);
    }
    buffer_append_text(out, is_first ? "</header>\n" : "</section>\n");
}

void layout_write_html(buffer *out, const layout_section *sections, const study *run) {
    buffer_append_text(out, "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta "
                            "name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n");
    write_element(out, "title", "", sections->title);
    buffer_format(out, "\n<style>\n%s</style>\n", sim_page.files[0].data);

    for (const layout_section *section = sections; section != NULL; section = section->next) {
        write_section(out, run, section, section == sections);
    }
    buffer_append_text(out, "<footer>Turnstone " TURNSTONE_VERSION "</footer>\n</html>\n");
}

void study_write_html(buffer *out, const study *self) {
    arena pool = {0};
    layout_write_html(out, layout_make(self, &pool), self);
    arena_free(&pool);
}
