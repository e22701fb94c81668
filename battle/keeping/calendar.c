#include "battle/keeping/calendar.h"

#define HOUR_MS INT64_C(3600000)
#define DAY_MS (24 * HOUR_MS)
#define WEEK_MS (7 * DAY_MS)

// A clock that goes back no further than this is simply waited for.
#define WAIT_MAX_MS HOUR_MS

static int64_t whole_or(const formula *node, int level, int64_t fallback) {
    return node != NULL ? battle_evaluate_profile(node, level, 1, (battle_amounts){0}) / FIXED_ONE
                        : fallback;
}

variable_terms calendar_terms(const battle_pack *pack, const variable_row *row, int level) {
    variable_terms terms = {.row = row, .game = pack->game, .min = row->min / FIXED_ONE};
    terms.max = fixed_max(terms.min, whole_or(row->max, level, VARIABLE_VALUE_MAX));
    terms.refill_to =
        fixed_clamp(whole_or(row->refill_to, level, row->refill_amount > 0 ? terms.max : terms.min),
                    terms.min, terms.max);
    return terms;
}

static int64_t period_of(const variable_row *row) {
    return row->reset == RESET_WEEKLY ? WEEK_MS : DAY_MS;
}

int64_t calendar_last_reset(const variable_terms *terms, int64_t unix_ms) {
    if (terms->row->reset == RESET_NEVER) {
        return 0;
    }
    // Unix time began on a Thursday.
    int64_t first = ((int64_t)terms->game->reset_day - THURSDAY) * DAY_MS +
                    terms->game->reset_hour * HOUR_MS / FIXED_ONE;
    int64_t period = period_of(terms->row);
    return unix_ms - ((unix_ms - first) % period + period) % period;
}

// How many more refills it takes to get where they stop.
static int64_t refills_left(const variable_terms *terms, int64_t value) {
    int64_t amount = terms->row->refill_amount / FIXED_ONE;
    int64_t gap = amount > 0 ? terms->refill_to - value : value - terms->refill_to;
    int64_t step = amount > 0 ? amount : -amount;
    return gap > 0 ? (gap + step - 1) / step : 0;
}

static int64_t interval_of(const variable_row *row) {
    return INT64_C(1000) * row->refill_seconds;
}

// Time that passes while it is full is not saved up.
static void refill(const variable_terms *terms, variable_value *kept, int64_t unix_ms) {
    int64_t left = refills_left(terms, kept->value);
    int64_t due = fixed_max(0, unix_ms - kept->since_unix_ms) / interval_of(terms->row);
    if (due < left) {
        kept->value += due * (terms->row->refill_amount / FIXED_ONE);
        kept->since_unix_ms += due * interval_of(terms->row);
    } else {
        kept->value = left > 0 ? terms->refill_to : kept->value;
        kept->since_unix_ms = fixed_max(kept->since_unix_ms, unix_ms);
    }
}

// A mark on the same day is replaced, so that flipping between two dates does not push out a third.
static void add_mark(variable_value *kept) {
    int64_t *marks = kept->marks_unix_ms;
    size_t replaced = 0;
    while (replaced < VARIABLE_MARKS_MAX - 1 && (marks[replaced] > kept->since_unix_ms ||
                                                 marks[replaced] <= kept->since_unix_ms - DAY_MS)) {
        replaced++;
    }
    memmove(marks + 1, marks, replaced * sizeof *marks);
    marks[0] = kept->since_unix_ms;
}

// The first mark after a time; 0 for none.
static int64_t next_mark(const variable_value *kept, int64_t unix_ms) {
    int64_t next = 0;
    for (size_t i = 0; i < VARIABLE_MARKS_MAX; i++) {
        int64_t mark = kept->marks_unix_ms[i];
        next = mark > unix_ms && (next == 0 || mark < next) ? mark : next;
    }
    return next;
}

// Nobody can tell whether the clock was wrong before it went back, or is wrong now. So counting
// starts again from the present, which gives nothing and makes nobody wait. Should the clock come
// to a mark again, counting goes on from there, so that the way to it does not pay twice.
static void follow_clock(variable_value *kept, int64_t unix_ms) {
    if (kept->since_unix_ms > unix_ms + WAIT_MAX_MS) {
        add_mark(kept);
        kept->since_unix_ms = unix_ms;
    }
    for (int64_t mark = next_mark(kept, kept->since_unix_ms); mark != 0 && mark <= unix_ms;
         mark = next_mark(kept, mark)) {
        kept->since_unix_ms = mark;
    }
}

bool calendar_is_upset(const variable_value *kept, int64_t unix_ms) {
    return kept->since_unix_ms > unix_ms + WAIT_MAX_MS || next_mark(kept, kept->since_unix_ms) != 0;
}

bool calendar_must_store(const variable_value *kept, const variable_value *advanced) {
    return advanced->value != kept->value || advanced->since_unix_ms < kept->since_unix_ms ||
           next_mark(advanced, advanced->since_unix_ms) != next_mark(kept, kept->since_unix_ms);
}

variable_value calendar_advance(const variable_terms *terms, variable_value kept, int64_t unix_ms) {
    const variable_row *row = terms->row;
    follow_clock(&kept, unix_ms);
    int64_t reset_unix_ms = calendar_last_reset(terms, unix_ms);
    if (row->reset != RESET_NEVER && kept.since_unix_ms < reset_unix_ms) {
        kept.value = row->initial / FIXED_ONE;
        kept.since_unix_ms = reset_unix_ms;
    }

    kept.value = fixed_clamp(kept.value, terms->min, terms->max);
    if (row->refill_seconds > 0) {
        refill(terms, &kept, unix_ms);
    } else if (row->reset != RESET_NEVER) {
        kept.since_unix_ms = calendar_last_reset(terms, kept.since_unix_ms);
    } else {
        kept = (variable_value){.key = kept.key, .value = kept.value};
    }
    return kept;
}

int64_t calendar_next_change(const variable_terms *terms, const variable_value *kept) {
    if (terms->row->reset != RESET_NEVER) {
        int64_t next = kept->since_unix_ms + period_of(terms->row);
        while (next_mark(kept, next - 1) == next) {
            next += period_of(terms->row);
        }
        return next;
    }
    return terms->row->refill_seconds > 0 && refills_left(terms, kept->value) > 0
               ? kept->since_unix_ms + interval_of(terms->row)
               : 0;
}
