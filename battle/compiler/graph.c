// Follows the links between rows.
#include <stdlib.h>

#include "battle/compiler/compilation.h"

enum {
    TREE_SKILLS_MAX = 1024, // Each counted as often as the tree reaches it.
};

// Returns false if the row has to wait, because the walk has come too deep to go on.
static bool measure(compilation *self, draft *row, int depth) {
    int most = schema_tables[row->table].nesting_max;
    if (depth > 2 * most) {
        return false;
    }

    row->nesting = DRAFT_UNDER_WAY;
    row->height = 1;
    row->size = 1;
    for (const draft_link *link = row->links_out; link != NULL; link = link->next_out) {
        draft *inner = link->to;
        if (inner->table != row->table || !link->brings) {
            continue;
        }
        if (inner->nesting == DRAFT_UNDER_WAY) {
            draft_refuse_cycle(self, inner, row, link->origin);
            continue;
        }

        inner->caller = row;
        if (inner->nesting == DRAFT_DONE || measure(self, inner, depth + 1)) {
            row->height = inner->height >= row->height ? inner->height + 1 : row->height;
            row->size += inner->size <= TREE_SKILLS_MAX ? inner->size : 0;
        }
    }

    if (row->height == most + 1) {
        draft_refuse(self, row, NULL, "from \"%s\", %s nest more than %d deep", row->id,
                     schema_tables[row->table].name, most);
    } else if (row->table == TABLE_SKILLS && row->size > TREE_SKILLS_MAX) {
        draft_refuse(self, row, "steps", "the tree has more than %d steps in all", TREE_SKILLS_MAX);
    }
    row->nesting = DRAFT_DONE;
    return true;
}

void graph_check_nesting(compilation *self) {
    for (pack_table which = 0; which < PACK_TABLES; which++) {
        for (size_t i = 0; schema_tables[which].nesting_max > 0 && i < self->tables[which].count;
             i++) {
            if (self->tables[which].at[i]->nesting == DRAFT_WAITING) {
                measure(self, self->tables[which].at[i], 1);
            }
        }
    }
}

void graph_spread_needs(compilation *self) {
    draft_list changed = {0};
    for (size_t i = 0; i < self->tables[TABLE_EFFECTS].count; i++) {
        draft *effect = self->tables[TABLE_EFFECTS].at[i];
        effect->row->needs = pack_effect_traits[((const effect_row *)effect->row)->kind].needs;
        draft_list_add(&changed, effect);
    }
    for (size_t i = 0; i < self->tables[TABLE_UNITS].count; i++) {
        draft *unit = self->tables[TABLE_UNITS].at[i];
        if (((const unit_row *)unit->row)->deck.count > 0) {
            unit->row->needs = NEEDS_INSTANCES;
            draft_list_add(&changed, unit);
        }
    }

    while (changed.count > 0) {
        const draft *row = changed.at[--changed.count];
        for (const draft_link *link = row->links_in; link != NULL; link = link->next_in) {
            if (link->brings && (row->row->needs & ~link->from->row->needs) != 0) {
                link->from->row->needs |= row->row->needs;
                draft_list_add(&changed, link->from);
            }
        }
    }
    free(changed.at);

    for (size_t i = 0; self->pack->reads_all_skills && i < self->tables[TABLE_SKILLS].count; i++) {
        self->pack->needs |= self->tables[TABLE_SKILLS].at[i]->row->needs;
    }
}

static bool has_use(const compilation *self, const draft *row) {
    bool is_playable = row->table == TABLE_UNITS && ((const unit_row *)row->row)->kind <= UNIT_PET;
    return row->links_in != NULL || row->built_in != NULL || row->test_only || is_playable ||
           schema_tables[row->table].stands_alone ||
           (row->table == TABLE_SKILLS &&
            (self->pack->reads_all_skills || ((const skill_row *)row->row)->learnable));
}

void graph_warn_of_unused(compilation *self) {
    for (pack_table which = 0; which < PACK_TABLES; which++) {
        for (size_t i = 0; i < self->tables[which].count; i++) {
            const draft *row = self->tables[which].at[i];
            if (!has_use(self, row)) {
                table_warning(self->problems, row->origin, "nothing uses the %s \"%s\"",
                              schema_tables[which].noun, row->id);
            }
        }
    }
}
