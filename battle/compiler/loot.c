// What a stage can give, through its rewards and drops.
#include <stdlib.h>

#include "base/text.h"
#include "battle/compiler/compilation.h"

typedef struct loot {
    draft *stage;
    const char *assets[PACK_DROPS_REACHED_MAX + PACK_LIST_MAX];
    size_t asset_count;
    size_t drop_count;
} loot;

// Returns the most assets that one roll of the drop can give, which its `size` keeps. Its `caller`
// is the last stage to have reached it.
static size_t visit(compilation *self, loot *found, const drop_row *drop) {
    draft *row = draft_of(self, TABLE_DROPS, drop);
    if (row->caller == found->stage) {
        return row->size;
    }
    if (++found->drop_count > PACK_DROPS_REACHED_MAX) {
        return 0;
    }

    row->caller = found->stage;
    row->size = 0;
    for (size_t i = 0; i < drop->one_of.count; i++) {
        size_t inner = visit(self, found, drop->one_of.at[i]);
        row->size = inner > row->size ? inner : row->size;
    }
    if (drop->asset != NULL) {
        found->assets[found->asset_count++] = drop->asset;
        row->size++;
    }
    size_t instead = drop->otherwise != NULL ? visit(self, found, drop->otherwise) : 0;
    row->size = instead > row->size ? instead : row->size;
    return row->size;
}

static void sort_without_repeats(loot *found) {
    qsort(found->assets, found->asset_count, sizeof *found->assets, text_compare);
    size_t count = 0;
    for (size_t i = 0; i < found->asset_count; i++) {
        if (count == 0 || !text_equal(found->assets[count - 1], found->assets[i])) {
            found->assets[count++] = found->assets[i];
        }
    }
    found->asset_count = count;
}

void loot_list_assets(compilation *self, draft *row) {
    stage_row *stage = (stage_row *)row->row;
    loot found = {.stage = row};
    size_t at_once = stage->rewards.count;
    for (size_t i = 0; i < stage->rewards.count; i++) {
        found.assets[found.asset_count++] = stage->rewards.at[i].key;
    }
    for (size_t i = 0; i < stage->drops.count; i++) {
        at_once += visit(self, &found, stage->drops.at[i]);
    }
    sort_without_repeats(&found);

    if (found.drop_count > PACK_DROPS_REACHED_MAX) {
        draft_refuse(self, row, "drops", "a stage can reach at most %d rows of drops",
                     PACK_DROPS_REACHED_MAX);
    } else if (at_once > BATTLE_AMOUNTS_MAX && found.asset_count > BATTLE_AMOUNTS_MAX) {
        draft_refuse(self, row, "drops",
                     "one win can give at most %d different assets, with the rewards; to draw "
                     "among more, use one_of",
                     BATTLE_AMOUNTS_MAX);
    }
    stage->assets.at =
        arena_copy(self->kept, found.assets, found.asset_count * sizeof *found.assets);
    stage->assets.count = found.asset_count;
}
