#include "battle/rows.h"

#define EFFECT_NAME(constant, name, ...) [constant] = #name
#define EFFECT_TRAITS(constant, name, ...) [constant] = {__VA_ARGS__}
#define HAS_BEFORE(constant, name, has_before) [constant] = (has_before)

const char *const pack_effect_names[] = {EACH_EFFECT_KIND(EFFECT_NAME), NULL};
const effect_traits pack_effect_traits[] = {EACH_EFFECT_KIND(EFFECT_TRAITS)};
const bool pack_trigger_event_has_before[] = {EACH_TRIGGER_EVENT_KIND(HAS_BEFORE)};

const char *const pack_aim_names[] = {EACH_SKILL_AIM(CHOICE_NAME), NULL};
const char *const pack_end_names[] = {EACH_END_REASON(CHOICE_NAME), NULL};
const char *const pack_mode_names[] = {EACH_STAGE_MODE(CHOICE_NAME), NULL};
const char *const pack_grid_names[] = {EACH_GRID_KIND(CHOICE_NAME), NULL};
const char *const pack_blockage_names[] = {EACH_BLOCKAGE(CHOICE_NAME), NULL};
const char *const pack_modifier_names[] = {EACH_MODIFIER_KIND(CHOICE_NAME), NULL};
const char *const pack_order_names[] = {EACH_SELECTOR_ORDER(CHOICE_NAME), NULL};
const char *const pack_path_names[] = {EACH_PROJECTILE_PATH(CHOICE_NAME), NULL};
const char *const pack_pile_names[] = {EACH_SKILL_PILE(CHOICE_NAME), NULL};
const char *const pack_restriction_names[] = {EACH_RESTRICTION(CHOICE_NAME), NULL};
const char *const pack_shape_names[] = {EACH_SHAPE_KIND(CHOICE_NAME), NULL};
const char *const pack_slot_names[] = {EACH_SKILL_SLOT(CHOICE_NAME), NULL};
const char *const pack_trigger_event_names[] = {EACH_TRIGGER_EVENT_KIND(CHOICE_NAME), NULL};

row_texts pack_texts(const row_head *row, const language_tag *language) {
    row_texts found = {
        .name = row->name, .description = row->description, .descriptions = row->descriptions};

    // `zh` comes before `zh-tw`, so the nearest has the last word.
    for (const row_texts *next = row->translations; next != NULL; next = next->next) {
        bool fits = language_covers(next->language, language);
        if (fits && next->name != NULL) {
            found.name = next->name;
        }
        if (fits && next->description != NULL) {
            found.description = next->description;
            found.descriptions = next->descriptions;
        }
    }
    return found;
}

const void *pack_find(const battle_pack *pack, pack_table which, const char *id) {
    row_list rows = pack->tables[which];
    size_t low = 0;
    size_t high = rows.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const char *other = rows.at[middle]->id;
        int order = *id != *other ? (unsigned char)*id - (unsigned char)*other : strcmp(id, other);
        if (order == 0) {
            return rows.at[middle];
        }
        if (order < 0) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return NULL;
}

int pack_find_tag(const battle_pack *pack, const char *name) {
    for (size_t low = 0, high = pack->tags.count; low < high;) {
        size_t middle = (low + high) / 2;
        int order = strcmp(name, pack->tags.at[middle]);
        if (order == 0) {
            return (int)middle;
        }
        if (order < 0) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return PACK_NO_TAG;
}

const char *battle_pack_hash(const battle_pack *pack) {
    return pack->hash;
}

size_t battle_stage_count(const battle_pack *pack) {
    return pack->stages.count;
}

const battle_stage *battle_stage_at(const battle_pack *pack, size_t index) {
    return &pack->stages.at[index]->shown;
}

const battle_stage *battle_stage_find(const battle_pack *pack, const char *id) {
    const stage_row *stage = pack_find(pack, TABLE_STAGES, id);
    return stage != NULL ? &stage->shown : NULL;
}

const char *battle_stage_prize(const battle_pack *pack, const char *stage_id, size_t index) {
    const stage_row *stage = pack_find(pack, TABLE_STAGES, stage_id);
    return stage != NULL && index < stage->assets.count ? stage->assets.at[index] : NULL;
}

size_t battle_queue_count(const battle_pack *pack) {
    return pack->tables[TABLE_QUEUES].count;
}

const battle_queue *battle_queue_at(const battle_pack *pack, size_t index) {
    const queue_row *queue = pack_row(pack, TABLE_QUEUES, index);
    return queue != NULL ? &queue->shown : NULL;
}

const battle_queue *battle_queue_find(const battle_pack *pack, const char *id) {
    const queue_row *queue = pack_find(pack, TABLE_QUEUES, id);
    return queue != NULL ? &queue->shown : NULL;
}

const word_list *battle_pack_words(const battle_pack *pack) {
    return &pack->words;
}

int battle_skill_find(const battle_pack *pack, const char *id) {
    const row_head *skill = pack_find(pack, TABLE_SKILLS, id);
    return skill != NULL ? skill->index : BATTLE_UNKNOWN;
}

const char *battle_skill_id(const battle_pack *pack, int skill) {
    const row_head *row = pack_row(pack, TABLE_SKILLS, (size_t)skill);
    return row != NULL ? row->id : NULL;
}

int battle_option_find(const battle_pack *pack, const char *name) {
    int tag = pack_find_tag(pack, name);
    return tag != PACK_NO_TAG ? tag : BATTLE_UNKNOWN;
}

const char *battle_option_name(const battle_pack *pack, int option) {
    return (size_t)option < pack->tags.count ? pack->tags.at[option] : NULL;
}

bool battle_pack_has_unit(const battle_pack *pack, const char *id) {
    return pack_find(pack, TABLE_UNITS, id) != NULL;
}

bool battle_pack_has_item(const battle_pack *pack, const char *id) {
    return pack_find(pack, TABLE_ITEMS, id) != NULL;
}

bool battle_pack_has_skill(const battle_pack *pack, const char *id) {
    return pack_find(pack, TABLE_SKILLS, id) != NULL;
}

const unit_row *pack_given_unit(const battle_pack *pack, const char *asset) {
    if (strcmp(asset, "gold") == 0 || strcmp(asset, "exp") == 0 ||
        pack_find(pack, TABLE_ITEMS, asset) != NULL) {
        return NULL;
    }
    return battle_pack_unit_is_ownable(pack, asset) ? pack_find(pack, TABLE_UNITS, asset) : NULL;
}

bool battle_pack_unit_is_ownable(const battle_pack *pack, const char *id) {
    const unit_row *row = pack_find(pack, TABLE_UNITS, id);
    return row != NULL && row->kind <= UNIT_PET;
}

bool battle_pack_gives_instance(const battle_pack *pack, const char *asset) {
    const item_row *item = pack_find(pack, TABLE_ITEMS, asset);
    return item != NULL ? item->rolls.count > 0 : pack_given_unit(pack, asset) != NULL;
}
