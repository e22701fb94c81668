#include "workbench/sim/layout.h"

#include <inttypes.h>
#include <math.h>
#include <utlist.h>

#include "base/text.h"

#define PERCENT 100.0
#define NOTABLE_SHARE 0.02   // Of a figure, by which it must move to be listed.
#define NOTABLE_AMOUNT 0.005 // Less would not show.

static const char *const side_names[] = {"players", "enemies"};
static const char *const measure_names[] = {
    [TALLY_COUNT] = "uses",  [TALLY_FALLEN] = "falls",  [TALLY_HITS] = "hits",
    [TALLY_CRITS] = "crits", [TALLY_DAMAGE] = "damage", [TALLY_HEALING] = "healing",
    [TALLY_TAKEN] = "taken"};

VPRINTF_LIKE(2) static const char *keep(layout *self, const char *format, va_list arguments) {
    buffer safe = {0};
    text_vformat_safe(&safe, format, arguments);
    const char *kept = arena_copy(self->pool, safe.data, safe.length);
    buffer_free(&safe);
    return kept;
}

void layout_add_cell(layout *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    self->row->cells[self->row->count++] = keep(self, format, arguments);
    va_end(arguments);
}

layout_row *layout_add_note(layout *self, const char *format, ...) {
    layout_row *note = arena_new(self->pool, 1, sizeof *note);
    va_list arguments;
    va_start(arguments, format);
    note->cells[note->count++] = keep(self, format, arguments);
    va_end(arguments);
    LL_APPEND(self->section->notes, note);
    return note;
}

void layout_add_row(layout *self) {
    layout_row *row = arena_new(self->pool, 1, sizeof *row);
    *(self->row != NULL ? &self->row->next : &self->section->rows) = row;
    self->row = row;
}

void layout_add_section(layout *self, layout_section section, const char *headings) {
    self->section = arena_copy(self->pool, &section, sizeof section);
    self->row = NULL;
    LL_APPEND(self->sections, self->section);
    if (headings != NULL) {
        layout_add_row(self);
    }
    for (char *rest = headings != NULL ? arena_string(self->pool, headings) : NULL; rest != NULL;) {
        layout_add_cell(self, "%s", strsep(&rest, "|"));
    }
}

static void add_heading(layout *self, const trial *run) {
    const battle_stage *stage = battle_stage_find(run->pack, run->setup.stage);
    layout_add_section(self, (layout_section){0}, NULL);
    self->section->title = stage->name;
    layout_add_note(self, "%" PRId64 " battle%s of %s (%s), seed %" PRId64 ", level %d.",
                    run->plan->battles, run->plan->battles == 1 ? "" : "s", stage->id, stage->mode,
                    run->plan->seed, run->setup.seats[0].level);

    for (int side = 0; side < BATTLE_SIDES; side++) {
        buffer lineup = {0};
        trial_append_lineup(&lineup, run, side);
        layout_add_note(self, "%s: %s.", side == 0 ? "Players" : "Enemies", buffer_text(&lineup));
        buffer_free(&lineup);
    }
    if (self->run->kind == STUDY_SWEEP) {
        layout_add_note(self, "Each row has another value in %s.", self->run->cell);
        return;
    }
    for (const trial *each = self->run->trials; each <= run; each++) {
        layout_add_note(self, "Content %s (%s).", battle_pack_hash(each->pack), each->label);
    }
}

static void note_limits(layout *self, const trial *run) {
    buffer counts = {0};
    for (size_t i = 0; i < LIMIT_KINDS; i++) {
        if (run->totals.limits[i] > 0) {
            buffer_format(&counts, "%s%s %" PRId64, counts.length > 0 ? ", " : "",
                          battle_limit_names[i], run->totals.limits[i]);
        }
    }
    layout_add_note(self,
                    "In %" PRId64 " battles (%s), the engine met its limits. Limit events: %s.",
                    run->totals.limited, run->label, buffer_text(&counts));
    buffer_free(&counts);
}

static void add_outcomes(layout *self) {
    layout_add_section(
        self, (layout_section){.title = "Outcome", .chart = CHART_WIN_RATES, .text_columns = 1},
        "|Win rate|95% interval|Wins|Losses|Draws");
    for (const trial *run = self->run->trials; run < self->run->trials + self->run->count; run++) {
        study_estimate rate = study_win_rate(run);
        layout_add_row(self);
        layout_add_cell(self, "%s", run->label);
        layout_add_cell(self, "%.1f%%", PERCENT * rate.value);
        layout_add_cell(self, "%.1f to %.1f%%", PERCENT * rate.low, PERCENT * rate.high);
        for (size_t i = 0; i < TALLY_OUTCOMES; i++) {
            layout_add_cell(self, "%" PRId64, run->totals.outcomes[i]);
        }
        if (run->totals.limited > 0) {
            note_limits(self, run);
        }
    }
}

static void add_lengths(layout *self) {
    static const int percents[] = {0, 10, 50, 90, 100};
    layout_add_section(
        self,
        (layout_section){.title = "Length, in rounds", .chart = CHART_ROUNDS, .text_columns = 1},
        "|Mean|Least|10%|Median|90%|Most|At the cap|Actions");
    for (const trial *run = self->run->trials; run < self->run->trials + self->run->count; run++) {
        layout_add_row(self);
        layout_add_cell(self, "%s", run->label);
        layout_add_cell(self, "%.2f", study_mean_rounds(run));
        for (size_t i = 0; i < COUNT_OF(percents); i++) {
            layout_add_cell(self, "%d", study_rounds_within(run, percents[i]));
        }
        layout_add_cell(self, "%" PRId64, run->totals.capped);
        layout_add_cell(self, "%.1f", (double)run->totals.actions / (double)run->plan->battles);
    }
}

static void add_figure(layout *self, tally_measure measure, double value, bool is_change) {
    if (measure == TALLY_FALLEN || measure == TALLY_CRITS) {
        layout_add_cell(self, is_change ? "%+.1f%%" : "%.1f%%", PERCENT * value);
    } else {
        layout_add_cell(self, is_change ? "%+.*f" : "%.*f", measure >= TALLY_DAMAGE ? 1 : 2, value);
    }
}

static void begin_line(layout *self, const tally_line *line, bool with_cause) {
    layout_add_row(self);
    self->row->side = line->side;
    layout_add_cell(self, "%s", side_names[line->side]);
    layout_add_cell(self, "%s", line->unit->id);
    if (with_cause) {
        layout_add_cell(self, "%s%s", line->cause == TALLY_UNIT ? "" : line->row->id,
                        line->cause == TALLY_STATUS ? " (status)" : "");
    }
}

static void add_lines(layout *self, const trial *run, bool of_units) {
    static const tally_measure measures[][5] = {
        {TALLY_COUNT, TALLY_HITS, TALLY_CRITS, TALLY_HEALING, TALLY_DAMAGE},
        {TALLY_COUNT, TALLY_FALLEN, TALLY_TAKEN, TALLY_HEALING, TALLY_DAMAGE},
    };
    size_t text_columns = of_units ? 2 : 3;
    layout_add_section(
        self,
        (layout_section){.title = of_units ? "Units, per battle" : "Skills, per battle",
                         .text_columns = text_columns,
                         .has_bars = true},
        of_units ? "Side|Unit|Count|Falls|Taken|Healing|Damage"
                 : "Side|Unit|Skill|Uses|Hits|Crits|Healing|Damage");

    for (const tally_line *line = run->totals.lines;
         line < run->totals.lines + run->totals.line_count; line++) {
        if ((line->cause == TALLY_UNIT) != of_units) {
            continue;
        }
        begin_line(self, line, !of_units);
        self->row->bar = study_average(run, line, TALLY_DAMAGE);
        for (size_t i = 0; i < COUNT_OF(*measures); i++) {
            tally_measure measure = measures[of_units][i];
            add_figure(self, measure, study_average(run, line, measure), false);
        }
    }
}

static void add_reward(layout *self, const trial *run, size_t index) {
    const reward_tally *rewards = &run->totals.rewards;
    reward_figures figures = rewards_figures(rewards, index);
    layout_add_row(self);
    if (self->run->count > 1) {
        layout_add_cell(self, "%s", run->label);
    }
    layout_add_cell(self, "%s", rewards->stage->assets.at[index]);
    layout_add_cell(self, "%.2f%%", PERCENT * figures.rate);
    layout_add_cell(self, "%" PRId64, rewards->lines[index].least);
    layout_add_cell(self, "%" PRId64, rewards->lines[index].most);
    layout_add_cell(self, "%.2f", figures.per_win);
    layout_add_cell(self, "%.2f", figures.per_battle);
}

static void add_rewards(layout *self) {
    static const char headings[] = "|Asset|Drop rate|Least|Most|Per win|Per battle";
    bool is_single = self->run->count == 1;
    bool has_begun = false;
    for (const trial *run = self->run->trials; run < self->run->trials + self->run->count; run++) {
        const reward_tally *rewards = &run->totals.rewards;
        for (size_t i = 0; rewards->wins > 0 && i < rewards->stage->assets.count; i++) {
            if (!has_begun) {
                layout_section section = {"Rewards, per player", .text_columns = is_single ? 1 : 2};
                layout_add_section(self, section, &headings[is_single ? 1 : 0]);
                has_begun = true;
            }
            add_reward(self, run, i);
        }
    }
}

// Either line may be NULL.
static void add_moves(layout *self, const tally_line *before, const tally_line *after) {
    const tally_line *line = after != NULL ? after : before;
    for (tally_measure measure = 0; line != NULL && measure < TALLY_MEASURES; measure++) {
        double old = before != NULL ? study_average(&self->run->trials[0], before, measure) : 0;
        double now = after != NULL ? study_average(&self->run->trials[1], after, measure) : 0;
        bool is_detail = measure == TALLY_HITS || measure == TALLY_CRITS;
        if (is_detail ||
            fabs(now - old) < fmax(NOTABLE_SHARE * fmax(old, now),
                                   NOTABLE_AMOUNT * (measure >= TALLY_DAMAGE ? PERCENT : 1))) {
            continue;
        }

        begin_line(self, line, true);
        layout_add_cell(
            self, "%s",
            line->cause == TALLY_UNIT && measure == TALLY_COUNT ? "count" : measure_names[measure]);
        add_figure(self, measure, old, false);
        add_figure(self, measure, now, false);
        add_figure(self, measure, now - old, true);
    }
}

static void add_what_moved(layout *self) {
    const tally *before = &self->run->trials[0].totals;
    const tally *after = &self->run->trials[1].totals;
    layout_add_section(
        self, (layout_section){.title = "What moved by 2% or more, per battle", .text_columns = 4},
        "Side|Unit|Skill|Figure|Before|After|Change");
    for (size_t i = 0, j = 0; i < before->line_count || j < after->line_count;) {
        int order = i == before->line_count ? 1 : -1;
        if (i < before->line_count && j < after->line_count) {
            order = tally_compare(&before->lines[i], &after->lines[j]);
        }
        add_moves(self, order <= 0 ? &before->lines[i] : NULL,
                  order >= 0 ? &after->lines[j] : NULL);
        i += order <= 0 ? 1 : 0;
        j += order >= 0 ? 1 : 0;
    }

    if (self->section->rows->next == NULL) {
        self->section->rows = NULL;
        layout_add_note(self, "Nothing.");
    }
}

static void add_difference(layout *self) {
    const study_difference *found = &self->run->difference;
    layout_add_section(self, (layout_section){.title = "Difference"}, NULL);
    if (found->battles == 0) {
        layout_add_note(self, "Every battle went the same, event for event.");
        return;
    }

    layout_add_note(self, "The win rate moved by %+.1f points (95%% interval %+.1f to %+.1f)%s.",
                    PERCENT * found->wins.value, PERCENT * found->wins.low,
                    PERCENT * found->wins.high,
                    found->wins.low > 0 || found->wins.high < 0 ? "" : ", which may be chance");
    layout_add_note(self,
                    "Battles that went differently: %" PRId64 ". Now won: %" PRId64
                    ". No longer won: %" PRId64 ".",
                    found->battles, found->won, found->lost);
    layout_add_note(
        self, "The first difference is in battle %zu, round %d, event %zu%s%s:", found->battle,
        found->round, found->event, found->skill != NULL ? ", after a use of " : "",
        found->skill != NULL ? found->skill : "");
    for (size_t i = 0; i < COUNT_OF(found->events); i++) {
        layout_add_note(self, "%-6s %s", i == 0 ? "before" : "after",
                        found->events[i] != NULL ? found->events[i] : "(it had ended)")
            ->is_code = true;
    }
    add_what_moved(self);
}

layout_section *layout_make(const study *run, arena *pool) {
    layout self = {.run = run, .pool = pool};
    const trial *last = &run->trials[run->count - 1];
    add_heading(&self, last);
    add_outcomes(&self);
    add_lengths(&self);
    add_rewards(&self);

    if (run->kind == STUDY_AGAINST) {
        add_difference(&self);
    } else if (run->kind == STUDY_SINGLE) {
        add_lines(&self, last, true);
        add_lines(&self, last, false);
    }
    return self.sections;
}
