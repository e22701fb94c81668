// Finds the resources that each row can come to read or change, in a game that has many. A battle
// keeps only those that its rows reach, and its snapshots hold them in order: so for a stored pack
// the answer must never change.
#include <stdlib.h>

#include "battle/compiler/compilation.h"

static bool has_many(const battle_pack *pack) {
    bool found = false;
    for (resource_scope scope = 0; scope < SCOPES; scope++) {
        found = found || pack->resources[scope].count > PACK_FEW_RESOURCES;
    }
    return found;
}

static resource_set *reach_of(compilation *self, row_head *row) {
    if (row->reach == NULL) {
        row->reach = arena_new(self->kept, 1, sizeof(resource_set));
    }
    return (resource_set *)row->reach;
}

// A formula brings no row into a battle, but it does work out those that stand for numbers.
static bool leads_on(const draft_link *link) {
    pack_table which = link->to->table;
    return link->brings || which == TABLE_RESOURCES || which == TABLE_FORMULAS ||
           which == TABLE_SELECTORS;
}

static void spread(compilation *self) {
    draft_list changed = {0};
    for (size_t i = 0; i < self->tables[TABLE_RESOURCES].count; i++) {
        draft *resource = self->tables[TABLE_RESOURCES].at[i];
        reach_of(self, resource->row)->words[i / 64] |= UINT64_C(1) << (i % 64);
        draft_list_add(&changed, resource);
    }
    while (changed.count > 0) {
        const draft *row = changed.at[--changed.count];
        for (const draft_link *link = row->links_in; link != NULL; link = link->next_in) {
            if (leads_on(link) &&
                resource_set_join(reach_of(self, link->from->row), row->row->reach)) {
                draft_list_add(&changed, link->from);
            }
        }
    }
    free(changed.at);
}

static void add_table(const battle_pack *pack, pack_table which, resource_set *all) {
    for (size_t i = 0; i < pack->tables[which].count; i++) {
        resource_set_join(all, pack->tables[which].at[i]->reach);
    }
}

void reach_find(compilation *self) {
    battle_pack *pack = self->pack;
    if (!has_many(pack)) {
        return;
    }
    spread(self);

    resource_set *all = arena_new(self->kept, 1, sizeof *all);
    pack->reach = all;
    for (size_t i = 0; i < pack->tables[TABLE_RESOURCES].count; i++) {
        const resource_row *row = pack_row(pack, TABLE_RESOURCES, i);
        resource_set_join(all, !row->is_sparse ? row->head.reach : NULL);
    }
    for (size_t i = 0; i < pack->game->common_skills.count; i++) {
        resource_set_join(all, pack->game->common_skills.at[i]->head.reach);
    }
    resource_set_join(all, pack->game->ai != NULL ? pack->game->ai->head.reach : NULL);
    add_table(pack, TABLE_SKILL_SLOTS, all);
    if (pack->reads_all_skills) {
        add_table(pack, TABLE_SKILLS, all);
    }
}
