#include "workbench/sim/tally.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"

#define FNV_PRIME UINT64_C(0x100000001b3)

static int compare_rows(const row_head *left, const row_head *right) {
    return left == right ? 0 : strcmp(left->id, right->id);
}

int tally_compare(const tally_line *left, const tally_line *right) {
    int order = left->side - right->side;
    order = order != 0 ? order : compare_rows(left->unit, right->unit);
    order = order != 0 ? order : (int)left->cause - (int)right->cause;
    return order != 0 ? order : compare_rows(left->row, right->row);
}

// Finds or adds the line, and returns its sums, which stay where they are until the next call.
static fixed_wide *sums_of(tally *self, const tally_line *key) {
    size_t low = 0;
    size_t high = self->line_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        int order = tally_compare(key, &self->lines[middle]);
        if (order == 0) {
            return self->lines[middle].sums;
        }
        low = order > 0 ? middle + 1 : low;
        high = order > 0 ? high : middle;
    }

    self->lines = memory_resize(self->lines, self->line_count + 1, sizeof *key);
    memmove(&self->lines[low + 1], &self->lines[low], (self->line_count++ - low) * sizeof *key);
    self->lines[low] = (tally_line){key->side, key->unit, key->cause, key->row, {0}};
    return self->lines[low].sums;
}

static fixed_wide *sums_by(tally_watch *self, const census_unit *who, tally_cause cause,
                           const row_head *row) {
    return sums_of(
        self->totals,
        &(tally_line){
            who->side, &who->row->head, cause, cause == TALLY_UNIT ? &who->row->head : row, {0}});
}

static void add_rounds(tally *self, int rounds, int64_t count) {
    if (self->rounds == NULL) {
        self->rounds = memory_new(PACK_ROUNDS_MAX + 1, sizeof *self->rounds);
    }
    self->rounds[rounds] += count;
    self->rounds_max = rounds > self->rounds_max ? rounds : self->rounds_max;
}

void tally_begin(tally_watch *self, battle_record state) {
    census_begin(&self->units, self->pack, state);
    uptime_begin(&self->held, &self->units);
    self->digest = 1;
    self->limited = false;
    self->outcome = TALLY_DRAW;
}

static void count_action(tally_watch *self, const battle_member *event) {
    size_t number = (size_t)census_value(event, BATTLE_KEY_ACTION);
    if (number >= self->skill_capacity) {
        self->skill_capacity = 2 * number + 1;
        self->skills = memory_resize(self->skills, self->skill_capacity, sizeof(const row_head *));
    }
    self->skills[number] =
        pack_find(self->pack, TABLE_SKILLS, census_text(event, BATTLE_KEY_SKILL));
    self->totals->actions++;
    sums_by(self, census_find(&self->units, census_value(event, BATTLE_KEY_UNIT)), TALLY_SKILL,
            self->skills[number])[TALLY_COUNT]++;
}

static void add_hit(fixed_wide *sums, const battle_member *event, int64_t change) {
    sums[TALLY_HITS]++;
    sums[TALLY_CRITS] += census_value(event, BATTLE_KEY_CRIT);
    sums[change < 0 ? TALLY_DAMAGE : TALLY_HEALING] += llabs(change);
}

static void count_hit(tally_watch *self, const battle_member *event, int64_t change) {
    const census_unit *source = census_find(&self->units, census_value(event, BATTLE_KEY_SOURCE));
    sums_by(self, census_find(&self->units, census_value(event, BATTLE_KEY_TARGET)), TALLY_UNIT,
            NULL)[TALLY_TAKEN] += change < 0 ? -change : 0;
    if (source == NULL) {
        return;
    }

    const char *status = census_text(event, BATTLE_KEY_STATUS);
    const char *skill = census_text(event, BATTLE_KEY_SKILL);
    size_t action = (size_t)census_value(event, BATTLE_KEY_ACTION);
    const row_head *cause = NULL;
    if (status != NULL) {
        cause = pack_find(self->pack, TABLE_STATUSES, status);
    } else if (skill != NULL) {
        cause = pack_find(self->pack, TABLE_SKILLS, skill);
    } else if (action > 0 && action < self->skill_capacity) {
        cause = self->skills[action];
    }

    add_hit(sums_by(self, source, TALLY_UNIT, NULL), event, change);
    if (cause != NULL) {
        add_hit(sums_by(self, source, status != NULL ? TALLY_STATUS : TALLY_SKILL, cause), event,
                change);
    }
}

static void count_event(tally_watch *self, const battle_member *event) {
    int64_t change = census_follow(&self->units, self->pack, event);
    if (self->uptime) {
        uptime_follow(&self->held, &self->totals->statuses, &self->units, self->pack, event);
    }
    if (event->kind == BATTLE_EVENT_ACTION) {
        count_action(self, event);
    } else if (event->kind == BATTLE_EVENT_DAMAGE || event->kind == BATTLE_EVENT_HEAL) {
        count_hit(self, event, change);
    } else if (event->kind == BATTLE_EVENT_LIMIT) {
        self->limited = true;
        for (size_t i = 0; i < LIMIT_KINDS; i++) {
            self->totals->limits[i] +=
                text_equal(census_text(event, BATTLE_KEY_REASON), battle_limit_names[i]) ? 1 : 0;
        }
    } else if (event->kind == BATTLE_EVENT_END) {
        self->totals->capped +=
            text_equal(census_text(event, BATTLE_KEY_REASON), "round_cap") ? 1 : 0;
        const battle_member *winner = census_member(event, BATTLE_KEY_WINNER);
        if (winner != NULL) {
            self->outcome = winner->value == 0 ? TALLY_WIN : TALLY_LOSS;
        }
    }
}

static uint64_t digest_text(uint64_t digest, const char *text) {
    for (; text != NULL && *text != '\0'; text++) {
        digest = (digest ^ (uint8_t)*text) * FNV_PRIME;
    }
    return digest * FNV_PRIME;
}

static uint64_t digest_members(uint64_t digest, const battle_member *member,
                               const battle_member *end) {
    while (member < end) {
        if (!battle_member_is_seen(member, BATTLE_VIEW_FULL)) {
            member = battle_member_next(member);
            continue;
        }

        digest = digest_text(digest, battle_member_name(member));
        if (member->type == BATTLE_TYPE_NAME || member->type == BATTLE_TYPE_TEXT) {
            digest = digest_text(digest, member->text);
        } else if (member->type < BATTLE_TYPE_NAME) {
            digest = (digest ^ (uint64_t)member->value) * FNV_PRIME;
        }
        member++;
    }
    return digest;
}

void tally_events(tally_watch *self, battle_record events) {
    const battle_member *end = events.members + events.count;
    for (const battle_member *member = events.members; member < end;
         member = battle_member_next(member)) {
        if (battle_member_is_seen(member, BATTLE_VIEW_FULL)) {
            count_event(self, member);
        }
    }
    if (self->digests) {
        self->digest = digest_members(self->digest, events.members, end);
    }
}

tally_outcome tally_end(tally_watch *self, int rounds) {
    for (size_t id = 0; id < self->units.count; id++) {
        const census_unit *who = census_find(&self->units, (int64_t)id);
        if (who == NULL) {
            continue;
        }
        sums_by(self, who, TALLY_UNIT, NULL)[TALLY_COUNT]++;
        sums_by(self, who, TALLY_UNIT, NULL)[TALLY_FALLEN] += who->alive ? 0 : 1;

        // A skill that is never used deserves its line.
        for (size_t i = 0; i < who->row->skills.count; i++) {
            sums_by(self, who, TALLY_SKILL, &who->row->skills.at[i]->head);
        }
    }

    self->totals->outcomes[self->outcome]++;
    self->totals->limited += self->limited ? 1 : 0;
    add_rounds(self->totals, rounds < PACK_ROUNDS_MAX ? rounds : PACK_ROUNDS_MAX, 1);
    return self->outcome;
}

void tally_watch_free(tally_watch *self) {
    free(self->units.units);
    free(self->held.holdings);
    free(self->skills);
}

void tally_merge(tally *self, const tally *more) {
    for (size_t i = 0; i < TALLY_OUTCOMES; i++) {
        self->outcomes[i] += more->outcomes[i];
    }
    self->capped += more->capped;
    self->limited += more->limited;
    for (size_t i = 0; i < LIMIT_KINDS; i++) {
        self->limits[i] += more->limits[i];
    }
    self->actions += more->actions;
    rewards_merge(&self->rewards, &more->rewards);
    uptime_merge(&self->statuses, &more->statuses);
    for (int rounds = 0; more->rounds != NULL && rounds <= more->rounds_max; rounds++) {
        add_rounds(self, rounds, more->rounds[rounds]);
    }

    for (size_t i = 0; i < more->line_count; i++) {
        fixed_wide *sums = sums_of(self, &more->lines[i]);
        for (size_t j = 0; j < TALLY_MEASURES; j++) {
            sums[j] += more->lines[i].sums[j];
        }
    }
}

void tally_free(tally *self) {
    free(self->rounds);
    free(self->lines);
    rewards_free(&self->rewards);
    free(self->statuses.lines);
}
