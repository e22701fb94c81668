// The checks of seasons, and the one kind of cell that is a moment in time.
#include "battle/compiler/compilation.h"

enum {
    YEAR_FIRST = 1970,
    MONTHS = 12,
    OFFSET_HOURS_MAX = 14,
};

// Reads the character `before`, unless that is 0, and then exactly so many digits.
static bool take(const char **text, char before, int digits, int most, int *value) {
    const char *next = *text;
    if (before != 0 && *next++ != before) {
        return false;
    }

    *value = 0;
    for (int i = 0; i < digits; i++, next++) {
        if (*next < '0' || *next > '9') {
            return false;
        }
        *value = *value * 10 + (*next - '0');
    }
    *text = next;
    return *value <= most;
}

static int leap_years_through(int year) {
    return year / 4 - year / 100 + year / 400;
}

static int days_in(int year, int month) {
    static const int days[MONTHS] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    int leap_day = leap_years_through(year) - leap_years_through(year - 1);
    return days[month - 1] + (month == 2 ? leap_day : 0);
}

static bool take_date(const char **text, int64_t *days) {
    int year = 0;
    int month = 0;
    int day = 0;
    if (!take(text, 0, 4, 9999, &year) || !take(text, '-', 2, MONTHS, &month) ||
        year < YEAR_FIRST || month == 0 || !take(text, '-', 2, days_in(year, month), &day)) {
        return false;
    }

    *days = (year - YEAR_FIRST) * 365 + leap_years_through(year - 1) -
            leap_years_through(YEAR_FIRST - 1) + day - 1;
    for (int earlier = 1; earlier < month; earlier++) {
        *days += days_in(year, earlier);
    }
    return day > 0;
}

// Minutes east of UTC.
static bool take_zone(const char **text, int *east) {
    char sign = **text;
    int hours = 0;
    int minutes = 0;
    if (sign == 'Z') {
        ++*text;
    } else if ((sign != '+' && sign != '-') || !take(text, sign, 2, OFFSET_HOURS_MAX, &hours) ||
               !take(text, ':', 2, 59, &minutes)) {
        return false;
    }
    *east = (hours * 60 + minutes) * (sign == '-' ? -1 : 1);
    return true;
}

static bool read_moment(const char *text, int64_t *unix_ms) {
    int64_t days = 0;
    int hour = 0;
    int minute = 0;
    int second = 0;
    int east = 0;
    bool whole = take_date(&text, &days) && take(&text, 'T', 2, 23, &hour) &&
                 take(&text, ':', 2, 59, &minute) &&
                 (*text != ':' || take(&text, ':', 2, 59, &second)) && take_zone(&text, &east) &&
                 *text == '\0';
    *unix_ms = (((days * 24 + hour) * 60 + minute - east) * 60 + second) * 1000;
    return whole;
}

void seasons_check(compilation *self, draft *row) {
    season_row *season = (season_row *)row->row;
    if (!read_moment(season->ends, &season->ends_unix_ms)) {
        draft_refuse(self, row, "ends",
                     "\"%s\" is not a date and time with its zone; write it like "
                     "2030-03-31T18:00Z or 2030-04-01T02:00+08:00",
                     season->ends);
    }
}

void seasons_check_list(compilation *self, draft *queue) {
    const queue_row *row = (const queue_row *)queue->row;
    int64_t earlier = INT64_MIN;
    for (size_t i = 0; i < row->seasons.count; i++) {
        const season_row *season = row->seasons.at[i];
        int64_t unix_ms = 0;
        if (draft_of(self, TABLE_SEASONS, season)->broken || !read_moment(season->ends, &unix_ms)) {
            return;
        }
        if (unix_ms <= earlier) {
            draft_refuse(self, queue, "seasons",
                         "\"%s\" must end later than \"%s\", which it follows", season->head.id,
                         row->seasons.at[i - 1]->head.id);
            return;
        }
        earlier = unix_ms;
    }
}
