#include "workbench/sim/uptime.h"

#include "base/memory.h"

// Being alive is kept as the holding of no status.
typedef struct uptime_holding {
    int64_t unit;
    const row_head *status;
    int copies; // At 0 it has gone, but still counts for this round.
} uptime_holding;

static int place_of(const row_head *row) {
    return row != NULL ? row->index : -1;
}

static int compare_lines(const uptime_line *left, const uptime_line *right) {
    int order = left->side - right->side;
    order = order != 0 ? order : place_of(left->unit) - place_of(right->unit);
    return order != 0 ? order : place_of(left->status) - place_of(right->status);
}

static void add_line(uptime *self, uptime_line line) {
    size_t at = 0;
    while (at < self->count && compare_lines(&self->lines[at], &line) < 0) {
        at++;
    }
    if (at < self->count && compare_lines(&self->lines[at], &line) == 0) {
        self->lines[at].rounds += line.rounds;
        return;
    }
    self->lines = memory_resize(self->lines, self->count + 1, sizeof line);
    memmove(&self->lines[at + 1], &self->lines[at], (self->count++ - at) * sizeof line);
    self->lines[at] = line;
}

static uptime_holding *find(const uptime_watch *self, int64_t unit, const row_head *status) {
    for (size_t i = 0; i < self->count; i++) {
        if (self->holdings[i].unit == unit && self->holdings[i].status == status) {
            return &self->holdings[i];
        }
    }
    return NULL;
}

static void gain(uptime_watch *self, int64_t unit, const row_head *status) {
    uptime_holding *held = find(self, unit, status);
    if (held != NULL) {
        held->copies++;
        return;
    }
    if (self->count == self->capacity) {
        self->capacity = 2 * self->capacity + 1;
        self->holdings = memory_resize(self->holdings, self->capacity, sizeof *held);
    }
    self->holdings[self->count++] = (uptime_holding){unit, status, 1};
}

static void lose(uptime_watch *self, int64_t unit, const row_head *status) {
    uptime_holding *held = find(self, unit, status);
    if (held != NULL && held->copies > 0) {
        held->copies--;
    }
}

static void close_round(uptime_watch *self, uptime *totals, const census *units) {
    for (size_t i = 0; i < self->count; i++) {
        const uptime_holding *held = &self->holdings[i];
        const census_unit *who = census_find(units, held->unit);
        if (who != NULL && find(self, held->unit, NULL) != NULL) {
            add_line(totals, (uptime_line){who->side, &who->row->head, held->status, 1});
        }
    }

    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        if (self->holdings[i].copies > 0) {
            self->holdings[kept++] = self->holdings[i];
        }
    }
    self->count = kept;
}

void uptime_begin(uptime_watch *self, const census *units) {
    self->count = 0;
    for (int64_t id = 0; id < (int64_t)units->count; id++) {
        if (census_find(units, id) != NULL) {
            gain(self, id, NULL);
        }
    }
}

static const row_head *status_of(const battle_pack *pack, const battle_member *event) {
    return pack_find(pack, TABLE_STATUSES, census_text(event, BATTLE_KEY_STATUS));
}

void uptime_follow(uptime_watch *self, uptime *totals, const census *units, const battle_pack *pack,
                   const battle_member *event) {
    int64_t target = census_value(event, BATTLE_KEY_TARGET);
    if (event->kind == BATTLE_EVENT_ROUND || event->kind == BATTLE_EVENT_END) {
        close_round(self, totals, units);
    } else if (event->kind == BATTLE_EVENT_ENTER || event->kind == BATTLE_EVENT_REVIVE) {
        gain(self, target, NULL);
    } else if (event->kind == BATTLE_EVENT_DEATH || event->kind == BATTLE_EVENT_LEAVE) {
        lose(self, target, NULL);
    } else if (event->kind == BATTLE_EVENT_STATUS_REMOVE) {
        lose(self, target, status_of(pack, event));
    } else if (event->kind == BATTLE_EVENT_STATUS_ADD &&
               census_value(census_member(event, BATTLE_KEY_SET), BATTLE_KEY_PASSIVE) == 0) {
        gain(self, target, status_of(pack, event));
    }
}

void uptime_merge(uptime *self, const uptime *more) {
    for (size_t i = 0; i < more->count; i++) {
        add_line(self, more->lines[i]);
    }
}
