// What the account does between battles.
#include <stdlib.h>

#include "base/text.h"
#include "workbench/career/player.h"

#define SEPARATORS ", "

enum {
    UPGRADE_PASSES_MAX = 100,
};

typedef struct candidate {
    const keeping_instance *unit;
    bool is_hero;
    int64_t max_hp;
} candidate;

static bool lists(const char *buys, const char *word) {
    for (const char *next = buys; word != NULL && *next != '\0';) {
        size_t length = strcspn(next, SEPARATORS);
        if (length == strlen(word) && strncmp(next, word, length) == 0) {
            return true;
        }
        next += length + strspn(next + length, SEPARATORS);
    }
    return false;
}

static bool is_known(const battle_pack *pack, const char *word) {
    bool known = text_has_word("nothing unlocks upgrades", word);
    for (size_t i = 0; !known && i < pack->exchanges.count; i++) {
        const exchange_row *row = pack->exchanges.at[i];
        known = lists(word, row->head.id) || lists(word, row->group);
    }
    return known;
}

bool shopping_check_list(const battle_pack *pack, const char *buys, failure *why) {
    char *words = memory_string(buys);
    char *rest = NULL;
    const char *word = strtok_r(words, SEPARATORS, &rest);
    while (word != NULL && is_known(pack, word)) {
        word = strtok_r(NULL, SEPARATORS, &rest);
    }

    bool sound = word == NULL || failure_set(why,
                                             "\"%s\" is no exchange or group of exchanges, and "
                                             "none of unlocks, upgrades and nothing",
                                             word);
    free(words);
    return sound;
}

static bool wants(const career_player *self, const char *word) {
    return self->plan->buys == NULL || lists(self->plan->buys, word);
}

// It never spends its last chance of a battle.
static bool buy(career_player *self, const keeping_changes *changes) {
    keeping_player before = self->kept;
    bool could_fight = player_choose_stage(self) != SIZE_MAX;
    self->kept = keeping_apply(changes);
    if (could_fight && player_choose_stage(self) == SIZE_MAX) {
        self->kept = before;
        return false;
    }
    self->today.purchases++;
    return true;
}

static void try_exchange(career_player *self, const exchange_row *row, const char *unit) {
    keeping_changes changes = player_begin(self);
    exchange_result result;
    if (exchange_make(&changes, (exchange_order){row, unit, 1}, &result)) {
        buy(self, &changes);
    }
}

static void make_exchanges(career_player *self) {
    const char *buys = self->plan->buys;
    for (size_t i = 0; i < self->pack->exchanges.count; i++) {
        const exchange_row *row = self->pack->exchanges.at[i];
        if (buys != NULL ? !lists(buys, row->head.id) && !lists(buys, row->group) : row->releases) {
            continue;
        }

        keeping_ids lineup = self->kept.collection.lineup;
        for (size_t j = 0; j < (row->about == ABOUT_UNIT ? lineup.count : 1); j++) {
            try_exchange(self, row, row->about == ABOUT_UNIT ? lineup.entries[j] : NULL);
        }
    }
}

static void unlock_units(career_player *self) {
    row_list units = self->pack->tables[TABLE_UNITS];
    for (size_t i = 0; i < units.count; i++) {
        if (((const unit_row *)units.at[i])->unlock_cost.count == 0) {
            continue;
        }
        keeping_changes changes = player_begin(self);
        if (exchange_unlock(&changes, units.at[i]->id)) {
            buy(self, &changes);
        }
    }
}

// Raises each skill of each fighter by one level, if it can.
static bool upgrade_skills(career_player *self) {
    bool has_bought = false;
    keeping_ids lineup = self->kept.collection.lineup;
    for (size_t i = 0; i < lineup.count; i++) {
        const char *kind = keeping_entry_of(&self->kept.collection, lineup.entries[i])->kind;
        skill_list skills = ((const unit_row *)pack_find(self->pack, TABLE_UNITS, kind))->skills;
        for (size_t j = 0; j < skills.count; j++) {
            keeping_changes changes = player_begin(self);
            if (exchange_upgrade(&changes, lineup.entries[i], skills.at[j]->head.id)) {
                has_bought = buy(self, &changes) || has_bought;
            }
        }
    }
    return has_bought;
}

void shopping_buy(career_player *self) {
    make_exchanges(self);
    for (int i = 0; wants(self, "upgrades") && i < UPGRADE_PASSES_MAX; i++) {
        if (!upgrade_skills(self)) {
            break;
        }
    }
    if (wants(self, "unlocks")) {
        unlock_units(self);
    }
}

static int compare_candidates(const void *left, const void *right) {
    const candidate *first = left;
    const candidate *second = right;
    if (first->is_hero != second->is_hero) {
        return first->is_hero ? -1 : 1;
    }
    if (first->max_hp != second->max_hp) {
        return first->max_hp > second->max_hp ? -1 : 1;
    }
    return first->unit->number < second->unit->number ? -1 : 1;
}

static void choose_lineup(career_player *self) {
    const keeping_collection *owned = &self->kept.collection;
    candidate *all = arena_new(&self->pool, owned->count + 1, sizeof *all);
    size_t count = 0;
    for (size_t i = 0; i < owned->count; i++) {
        const keeping_entry *entry = &owned->entries[i];
        const keeping_instance *unit = entry->stored;
        if (!entry->is_gear) {
            const unit_row *row = pack_find(self->pack, TABLE_UNITS, entry->kind);
            all[count++] =
                (candidate){unit, row->kind == UNIT_HERO,
                            battle_build_max_hp(self->pack, &unit->build, self->kept.level, NULL)};
        }
    }
    qsort(all, count, sizeof *all, compare_candidates);

    // Fitting a line-up keeps the first that there is room for.
    const char **ids = arena_new(&self->pool, count + 1, sizeof *ids);
    for (size_t i = 0; i < count; i++) {
        ids[i] = all[i].unit->id;
    }
    self->kept.collection.lineup = (keeping_ids){ids, count};
    self->kept.collection.lineup = keeping_fitted_lineup(self->pack, owned, &self->pool);
}

static bool has_free_slot(const career_player *self, const char *unit, const char *item) {
    const item_row *row = pack_find(self->pack, TABLE_ITEMS, item);
    const keeping_instance *wearer = keeping_entry_of(&self->kept.collection, unit)->stored;
    bool is_free = row != NULL && row->gear_slot != NULL;
    for (size_t i = 0; is_free && i < wearer->build.gear_count; i++) {
        is_free = !text_equal(wearer->build.gear[i].slot, row->gear_slot->id);
    }
    return is_free;
}

// `piece` is the item again, or the id of an instance of it.
static void try_on(career_player *self, const char *unit, const char *item, const char *piece) {
    if (has_free_slot(self, unit, item)) {
        keeping_changes changes = player_begin(self);
        if (keeping_equip(&changes, keeping_edit(&changes, unit), piece, NULL)) {
            self->kept = keeping_apply(&changes);
        }
    }
}

void shopping_prepare(career_player *self) {
    choose_lineup(self);
    for (size_t i = 0; i < self->kept.collection.lineup.count; i++) {
        keeping_player before = self->kept;
        const char *unit = before.collection.lineup.entries[i];
        for (size_t j = 0; j < before.collection.count; j++) {
            const keeping_entry *entry = &before.collection.entries[j];
            if (entry->is_gear) {
                try_on(self, unit, entry->kind, entry->id);
            }
        }
        for (size_t j = 0; j < before.assets.count; j++) {
            try_on(self, unit, before.assets.entries[j].asset, before.assets.entries[j].asset);
        }
    }
}
