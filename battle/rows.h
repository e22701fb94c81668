// What a pack holds: a struct for each table of docs/tables.md, in the three headers below. The
// compiler fills in a member for each column, and then those marked as derived. An empty formula or
// reference is NULL.
#pragma once

#include "battle/combat_rows.h"
#include "battle/player_rows.h"
#include "battle/stage_rows.h"

struct battle_pack {
    row_list tables[PACK_TABLES];
    tag_book tags;
    PACK_LIST(const char *) languages; // In order: all that some row is translated to.
    char hash[PACK_HASH_SIZE];

    // Derived.
    const game_row *game;
    PACK_LIST(const stat_row *) stats;         // By slot.
    resource_list resources[SCOPES];           // By slot.
    PACK_LIST(const stage_row *) stages;       // As they are listed.
    PACK_LIST(const exchange_row *) exchanges; // Likewise.
    number_list level_exp;                     // Whole points, from level 1.
    effect_list effect_lists;                  // Every row's lists lie within this one.
    word_list words;
    battle_builds starter_units;
    PACK_LIST(variable_read) variable_reads; // By formulas that battles work out.
    size_t status_limits;                    // The most counts of uses that any status needs.
    size_t summon_skills;                    // The most that a unit which can be summoned has.
    size_t summon_passives;                  // Likewise.
    tag_set element_tags;
    const resource_set *reach; // Of every battle. NULL in a game of few resources.
    bool has_captures;         // Some effect is a `capture`.
    bool changes_units;        // A battle's end can, so setups must say which instances fight.
    bool has_cooldowns;        // Something can start one.
    bool items_cut_in;         // Some item's skill has `out_of_turn`.
    bool has_intents;          // Some unit has `shows_intent`.
    bool reads_last_commands;  // Some formula does, so snapshots must hold them.
    bool reads_all_skills;     // Some formula does, so any skill can come into any battle.
    unsigned needs;            // Of every battle.
};

// The row's texts for a reader of that language: each from the nearest translation that has it, or
// else as the tables first give it.
row_texts pack_texts(const row_head *row, const language_tag *language);

// A row by its id, or by its index; NULL if there is none.
const void *pack_find(const battle_pack *pack, pack_table which, const char *id);

static inline const void *pack_row(const battle_pack *pack, pack_table which, size_t index) {
    return index < pack->tables[which].count ? pack->tables[which].at[index] : NULL;
}

// The hero or pet that an asset's name stands for where it is given, or NULL. Gold, experience and
// items go first.
const unit_row *pack_given_unit(const battle_pack *pack, const char *asset);

int pack_find_tag(const battle_pack *pack, const char *name);
