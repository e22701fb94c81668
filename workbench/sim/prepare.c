// The trials of a study: one, two against each other, or one for each combination of swept values.
#include <strings.h>

#include "workbench/sim/study.h"

static const char *joined(const char *list, const char *entry, arena *pool) {
    if (list == NULL) {
        return entry;
    }
    char *longer = arena_new(pool, strlen(list) + strlen(entry) + sizeof ", ", 1);
    stpcpy(stpcpy(stpcpy(longer, list), ", "), entry);
    return longer;
}

static size_t count_combinations(const study *self) {
    size_t combinations = 1;
    for (size_t i = 0; i < self->sweep_count; i++) {
        combinations *= self->sweeps[i].values->count;
    }
    return combinations;
}

bool study_add_sweep(study *self, const char *text, failure *why) {
    if (self->sweep_count == STUDY_SWEEPS_MAX) {
        return failure_set(why, "at most %d cells can be swept at once", STUDY_SWEEPS_MAX);
    }

    char *values = arena_string(&self->pool, text);
    char *cell = strsep(&values, "=");
    study_sweep sweep = {.cell = arena_string(&self->pool, cell)};
    compiler_override *change = &self->changes[self->sweep_count];
    change->table = strsep(&cell, ":");
    change->row = strsep(&cell, ":");
    change->column = cell;

    table_problems unused = {0};
    sweep.values =
        table_cell_list(&(table_cell){.text = values != NULL ? values : ""}, &self->pool, &unused);
    if (change->column == NULL || sweep.values->count == 0) {
        return failure_set(why, "a sweep is TABLE:ROW:COLUMN= and its values, as in "
                                "skills:frost_thrust:power=100%%,150%%");
    }
    for (size_t i = 0; i < self->sweep_count; i++) {
        if (strcasecmp(self->sweeps[i].cell, sweep.cell) == 0) {
            return failure_set(why, "%s is swept twice; list all its values in one sweep",
                               sweep.cell);
        }
    }

    self->kind = STUDY_SWEEP;
    self->sweeps[self->sweep_count++] = sweep;
    self->cell = joined(self->cell, sweep.cell, &self->pool);
    return count_combinations(self) <= STUDY_TRIALS_MAX ||
           failure_set(why, "sweeps can try at most %d combinations of values", STUDY_TRIALS_MAX);
}

// Points `source` at the tables of the next trial, and returns what that trial is called.
static const char *choose_tables(study *self, content_source *source,
                                 const content_source *against) {
    if (self->kind == STUDY_SINGLE) {
        return source->path != NULL ? source->path : "sample";
    }
    if (against != NULL) {
        *source = self->count == 0 ? *against : *source;
        return self->count == 0 ? "before" : "after";
    }

    const char *label = NULL;
    for (size_t i = 0; i < self->sweep_count; i++) {
        self->changes[i].text = study_swept_value(self, self->count, i);
        label = joined(label, self->changes[i].text, &self->pool);
    }
    source->changes = self->changes;
    source->change_count = self->sweep_count;
    return label;
}

bool study_prepare(study *self, const trial_plan *plan, content_source source,
                   const content_source *against, buffer *problems, failure *why) {
    self->kind = against != NULL ? STUDY_AGAINST : self->kind;
    size_t count = against != NULL ? 2 : count_combinations(self);

    while (self->count < count) {
        if (trial_is_stopped(plan->control, why)) {
            return false;
        }
        content_source tables = source;
        const char *label = choose_tables(self, &tables, against);
        trial *added = &self->trials[self->count++];
        *added = (trial){
            .label = label, .plan = plan, .pack = content_build_or_report(tables, NULL, problems)};
        if (against != NULL) {
            added->digests = arena_new(&added->pool, (size_t)plan->battles, sizeof(uint64_t));
        }

        failure_set(why, "the tables are refused");
        if (added->pack == NULL || !trial_prepare(added, why)) {
            return self->kind != STUDY_SINGLE && failure_set(why, "%s (%s)", why->message, label);
        }
    }
    return true;
}
