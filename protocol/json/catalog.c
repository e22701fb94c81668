#include "protocol/json/catalog.h"

#include <stdlib.h>

#include "base/json_write.h"
#include "base/memory.h"
#include "base/text.h"
#include "battle/inspect.h"
#include "battle/rows.h"
#include "protocol/paging.h"

enum {
    UPGRADE_BYTES_MAX = 48 * 1024, // Of one skill's prices.
};

typedef struct section {
    const char *name;
    pack_table table;
    void (*write)(buffer *out, const battle_pack *pack, const void *row); // May be NULL.
    bool (*is_shown)(const void *row);                                    // NULL for all.
} section;

static const char *const unit_kinds[] = {EACH_UNIT_KIND(CHOICE_NAME)};
static const char *const scopes[] = {EACH_RESOURCE_SCOPE(CHOICE_NAME)};

static void write_price(buffer *out, const char *key, battle_amounts price) {
    int64_t exp = 0;
    int64_t gold = 0;
    json_object(out, key);
    json_array(out, "items");
    for (size_t i = 0; i < price.count; i++) {
        const battle_amount *amount = &price.entries[i];
        if (text_equal(amount->asset, "exp")) {
            exp = amount->count;
        } else if (text_equal(amount->asset, "gold")) {
            gold = amount->count;
        } else if (amount->count > 0) {
            json_object(out, NULL);
            json_string(out, "item", amount->asset);
            json_integer(out, "count", amount->count);
            json_object_end(out);
        }
    }
    json_array_end(out);
    json_integer(out, "exp", exp);
    json_integer(out, "gold", gold);
    json_object_end(out);
}

static void write_skill_ids(buffer *out, const char *key, skill_list skills) {
    json_array(out, key);
    for (size_t i = 0; i < skills.count; i++) {
        json_string(out, NULL, skills.at[i]->head.id);
    }
    json_array_end(out);
}

static void write_game(buffer *out, const battle_pack *pack, const void *row) {
    (void)pack;
    const game_row *game = row;
    json_integer(out, "max_heroes", game->max_heroes);
    json_integer(out, "max_pets", game->max_pets);
    write_skill_ids(out, "common_skills", game->common_skills);
}

static bool stat_is_shown(const void *row) {
    const stat_row *stat = row;
    return stat->visible != VISIBLE_NONE || stat->slot == STAT_MAX_HP;
}

static bool resource_is_shown(const void *row) {
    const resource_row *resource = row;
    return resource->visible != VISIBLE_NONE && resource->scope < SCOPE_EVENT;
}

static void write_stat(buffer *out, const battle_pack *pack, const void *row) {
    (void)pack;
    json_boolean(out, "percent", ((const stat_row *)row)->percent);
}

static void write_resource(buffer *out, const battle_pack *pack, const void *row) {
    (void)pack;
    json_string(out, "scope", scopes[((const resource_row *)row)->scope]);
}

static void write_tags(buffer *out, const battle_pack *pack, const tag_set *tags) {
    json_array(out, "tags");
    FOR_EACH_TAG (tag, &pack->tags, tags) {
        json_string(out, NULL, pack->tags.at[tag]);
    }
    json_array_end(out);
}

static void write_unit(buffer *out, const battle_pack *pack, const void *row) {
    const unit_row *unit = row;
    json_string(out, "kind", unit_kinds[unit->kind]);
    if (tags_next(&pack->tags, &unit->tags, 0) != PACK_NO_TAG) {
        write_tags(out, pack, &unit->tags);
    }
    if (unit->kind != UNIT_HERO && unit->kind != UNIT_PET) {
        return;
    }

    write_skill_ids(out, "skills", unit->skills);
    if (unit->deck.count > 0) {
        write_skill_ids(out, "deck", unit->deck);
    }
    if (unit->unlock_cost.count > 0) {
        write_price(out, "unlock_cost", unit->unlock_cost);
    }
}

static void write_upgrade_cost(buffer *out, const skill_row *skill, int level) {
    battle_amount amounts[PACK_LIST_MAX];
    for (size_t i = 0; i < skill->upgrade_cost.count; i++) {
        const map_entry *entry = &skill->upgrade_cost.at[i];
        int64_t value = battle_evaluate_profile(entry->value, level, 1, (battle_amounts){0});
        amounts[i] = (battle_amount){entry->key, value > 0 ? value / BATTLE_NUMBER_ONE : 0};
    }
    write_price(out, NULL, (battle_amounts){amounts, skill->upgrade_cost.count});
}

// Whether using it has the user itself leave the battle.
static bool flees(const skill_row *skill) {
    for (size_t i = 0; i < skill->effects.count; i++) {
        const effect_row *effect = skill->effects.at[i];
        const formula *target = effect->target;
        bool is_on_user = target != NULL ? target->op == OP_ROLE && target->value <= ROLE_SOURCE
                                         : skill->aim != AIM_UNIT && skill->targets == NULL;
        if (effect->kind == EFFECT_FLEE && is_on_user) {
            return true;
        }
    }
    return false;
}

static void write_skill(buffer *out, const battle_pack *pack, const void *row) {
    (void)pack;
    const skill_row *skill = row;
    json_string(out, "slot", pack_slot_names[skill->slot]);
    json_string(out, "aim", pack_aim_names[skill->aim]);
    json_integer(out, "max_level", skill->max_level);
    if (flees(skill)) {
        json_boolean(out, "flees", true);
    }

    size_t start = out->length;
    json_array(out, "upgrade_costs");
    for (int level = 1; level < skill->max_level && out->length - start < UPGRADE_BYTES_MAX;
         level++) {
        write_upgrade_cost(out, skill, level);
    }
    json_array_end(out);
}

static bool status_is_shown(const void *row) {
    return ((const status_row *)row)->visible != VISIBLE_NONE;
}

static void write_status(buffer *out, const battle_pack *pack, const void *row) {
    write_tags(out, pack, &((const status_row *)row)->tags);
}

static void write_item(buffer *out, const battle_pack *pack, const void *row) {
    (void)pack;
    const item_row *item = row;
    json_optional(out, "skill", item->skill != NULL ? item->skill->head.id : NULL);
    json_optional(out, "gear_slot", item->gear_slot != NULL ? item->gear_slot->id : NULL);
}

static void write_stage(buffer *out, const battle_pack *pack, const void *row) {
    (void)pack;
    const stage_row *stage = row;
    json_string(out, "mode", stage->shown.mode);
    json_integer(out, "order", stage->order);
    json_integer(out, "max_players", stage->shown.seats_max);
    json_boolean(out, "versus", stage->shown.versus);
    json_boolean(out, "backend_only", stage->shown.backend_only);
    write_price(out, "cost", stage->shown.cost);
    if (stage->shown.fair_play.challenge_stakes) {
        json_boolean(out, "challenge_stakes", true);
    }
}

static void write_queue(buffer *out, const battle_pack *pack, const void *row) {
    (void)pack;
    const queue_row *queue = row;
    json_string(out, "stage", queue->stage->head.id);
    json_integer(out, "seats", queue->shown.seats);
    json_boolean(out, "ranked", queue->shown.ranked);
}

static void write_level(buffer *out, const battle_pack *pack, const void *row) {
    (void)pack;
    json_integer(out, "exp", ((const level_row *)row)->exp / BATTLE_NUMBER_ONE);
}

static bool variable_is_shown(const void *row) {
    return !((const variable_row *)row)->hidden;
}

static void write_variable(buffer *out, const battle_pack *pack, const void *row) {
    static const char *const holders[] = {EACH_VARIABLE_SCOPE(CHOICE_NAME)};
    static const char *const resets[] = {EACH_VARIABLE_RESET(CHOICE_NAME)};
    (void)pack;
    const variable_row *variable = row;
    json_string(out, "scope", holders[variable->scope]);
    json_string(out, "reset", resets[variable->reset]);
    if (variable->refill_seconds > 0) {
        json_integer(out, "refill_seconds", variable->refill_seconds);
        json_integer(out, "refill_amount", variable->refill_amount / BATTLE_NUMBER_ONE);
    }
}

static bool is_question(const void *row) {
    const effect_row *effect = row;
    return effect->kind == EFFECT_CHOOSE && effect->text != NULL;
}

static const section sections[] = {
    {"game", TABLE_GAME, write_game, NULL},
    {"stats", TABLE_STATS, write_stat, stat_is_shown},
    {"resources", TABLE_RESOURCES, write_resource, resource_is_shown},
    {"elements", TABLE_ELEMENTS, NULL, NULL},
    {"units", TABLE_UNITS, write_unit, NULL},
    {"skills", TABLE_SKILLS, write_skill, NULL},
    {"statuses", TABLE_STATUSES, write_status, status_is_shown},
    {"projectiles", TABLE_PROJECTILES, NULL, NULL},
    {"fields", TABLE_FIELDS, NULL, NULL},
    {"items", TABLE_ITEMS, write_item, NULL},
    {"gear_slots", TABLE_GEAR_SLOTS, NULL, NULL},
    {"stages", TABLE_STAGES, write_stage, NULL},
    {"queues", TABLE_QUEUES, write_queue, NULL},
    {"levels", TABLE_LEVELS, write_level, NULL},
    {"companions", TABLE_COMPANIONS, NULL, NULL},
    {"variables", TABLE_VARIABLES, write_variable, variable_is_shown},
    {"questions", TABLE_EFFECTS, NULL, is_question},
};

static void write_texts(buffer *out, const row_head *row, const language_tag *language) {
    row_texts texts = pack_texts(row, language);
    json_string(out, "name", texts.name);
    json_optional(out, "original_name", texts.name != row->name ? row->name : NULL);
    json_optional(out, "description", texts.description);
    if (texts.descriptions != NULL) {
        json_array(out, "descriptions");
        for (int i = 0; i < ((const skill_row *)row)->max_level; i++) {
            json_string(out, NULL, texts.descriptions[i]);
        }
        json_array_end(out);
    }
}

static void write_row(buffer *out, const battle_pack *pack, const section *part,
                      const row_head *row, const language_tag *language) {
    json_object(out, NULL);
    json_string(out, "id", row->id);
    write_texts(out, row, language);
    json_optional(out, "cue", row->cue);
    if (part->write != NULL) {
        part->write(out, pack, row);
    }
    json_object_end(out);
}

// Moves the cursor to the first row from there on that is shown, and returns it; NULL at the end.
static const row_head *seek(const battle_pack *pack, catalog_cursor *cursor) {
    for (; cursor->section < COUNT_OF(sections); cursor->section++, cursor->row = 0) {
        const section *part = &sections[cursor->section];
        for (; cursor->row < pack->tables[part->table].count; cursor->row++) {
            const row_head *row = pack_row(pack, part->table, cursor->row);
            if (part->is_shown == NULL || part->is_shown(row)) {
                return row;
            }
        }
    }
    return NULL;
}

// Every table is there on every page, so that a client need not ask whether it is.
static void write_rows(buffer *out, const battle_pack *pack, const language_tag *language,
                       catalog_cursor cursor, size_t rows_max, bool is_paged) {
    paging page = {0};
    const row_head *row = seek(pack, &cursor);

    json_string(out, "content", battle_pack_hash(pack));
    json_array(out, "languages");
    for (size_t i = 0; i < pack->languages.count; i++) {
        json_string(out, NULL, pack->languages.at[i]);
    }
    json_array_end(out);
    json_object(out, "tables");
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        json_array(out, sections[i].name);
        while (cursor.section == i && page.count < rows_max) {
            size_t start = out->length;
            write_row(out, pack, &sections[i], row, language);
            if (is_paged && !paging_keep(&page, out, start)) {
                break;
            }
            cursor.row++;
            row = seek(pack, &cursor);
        }
        json_array_end(out);
    }
    json_object_end(out);

    if (row != NULL) {
        char *next =
            memory_format("%s.%zu.%zu", battle_pack_hash(pack), cursor.section, cursor.row);
        json_string(out, "next", next);
        free(next);
    }
}

void catalog_write_page(buffer *out, const battle_pack *pack, const language_tag *language,
                        catalog_cursor start, size_t rows_max) {
    write_rows(out, pack, language, start,
               rows_max < CATALOG_PAGE_ROWS_MAX ? rows_max : CATALOG_PAGE_ROWS_MAX, true);
}

void catalog_write(buffer *out, const battle_pack *pack, const language_tag *language) {
    write_rows(out, pack, language, (catalog_cursor){0}, SIZE_MAX, false);
}

static bool take_index(const char **text, size_t *index) {
    if ((*text)[0] != '.' || (*text)[1] < '0' || (*text)[1] > '9') {
        return false;
    }

    char *end = NULL;
    *index = strtoul(*text + 1, &end, 10);
    *text = end;
    return true;
}

bool catalog_read_cursor(const battle_pack *pack, const char *text, catalog_cursor *cursor,
                         failure *why) {
    const char *hash = battle_pack_hash(pack);
    bool valid = strncmp(text, hash, strlen(hash)) == 0;
    text += valid ? strlen(hash) : 0;

    if (!valid || !take_index(&text, &cursor->section) || !take_index(&text, &cursor->row) ||
        *text != '\0' || cursor->section >= COUNT_OF(sections)) {
        return failure_set_field(why, "after",
                                 "\"after\" is not a cursor of the present tables, which may have "
                                 "been reloaded. Start again without it.");
    }
    return true;
}
