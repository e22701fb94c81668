// Works out the members of a pack and its rows that are no column's.
#include <stdlib.h>
#include <sys/param.h>

#include "battle/compiler/compilation.h"

// Built-in rows have the first slots, and the others follow in the order of their ids.
static void assign_stat_slots(compilation *self) {
    const stat_row **slots = arena_new(self->kept, PACK_STATS_MAX, sizeof(stat_row *));
    size_t count = STAT_SPEED + 1;
    for (size_t i = 0; i < self->tables[TABLE_STATS].count; i++) {
        draft *row = self->tables[TABLE_STATS].at[i];
        stat_row *stat = (stat_row *)row->row;
        if (row->built_in == NULL && count == PACK_STATS_MAX) {
            draft_refuse(self, row, NULL, "a game has at most %d stats", PACK_STATS_MAX);
            continue;
        }
        stat->slot = row->built_in != NULL ? row->built_in->slot : (int)count++;
        stat->visible = stat->slot == STAT_MAX_HP ? VISIBLE_ALL : stat->visible;
        slots[stat->slot] = stat;
    }
    self->pack->stats.at = slots;
    self->pack->stats.count = count;
}

static void assign_resource_slots(compilation *self, resource_scope scope) {
    size_t most = scope >= SCOPE_EVENT ? PACK_PASSING_RESOURCES_MAX : PACK_SCOPE_RESOURCES_MAX;
    const draft_list *rows = &self->tables[TABLE_RESOURCES];
    const resource_row **slots = arena_new(self->kept, rows->count, sizeof(resource_row *));
    size_t count = 0;
    for (size_t i = 0; i < rows->count; i++) {
        resource_row *resource = (resource_row *)rows->at[i]->row;
        resource->built_in = rows->at[i]->built_in != NULL;
        count += resource->built_in && resource->scope == scope ? 1 : 0;
    }

    size_t built_ins = count;
    for (size_t i = 0; i < rows->count; i++) {
        resource_row *resource = (resource_row *)rows->at[i]->row;
        if (resource->scope != scope) {
            continue;
        }
        if (!resource->built_in && count == built_ins + most) {
            draft_refuse(self, rows->at[i], NULL, "a game has at most %zu resources of this scope",
                         most);
            continue;
        }
        resource->slot = resource->built_in ? rows->at[i]->built_in->slot : (int)count++;
        slots[resource->slot] = resource;
    }
    for (size_t i = built_ins; count > PACK_FEW_RESOURCES && i < count; i++) {
        ((resource_row *)slots[i])->is_sparse = true;
    }
    self->pack->resources[scope] = (resource_list){.at = slots, .count = count, .width = count};
}

void derive_slots(compilation *self) {
    assign_stat_slots(self);
    for (resource_scope scope = 0; scope < SCOPES; scope++) {
        assign_resource_slots(self, scope);
    }
}

static void derive_elements(compilation *self) {
    const draft_list *rows = &self->tables[TABLE_ELEMENTS];
    int *tags = arena_new(&self->scratch, rows->count + 1, sizeof *tags);
    for (size_t i = 0; i < rows->count; i++) {
        tags[i] = pack_find_tag(self->pack, rows->at[i]->id);
        ((element_row *)rows->at[i]->row)->tag = tags[i];
    }
    if (rows->count > 0) {
        tag_sets_fill(self, rows->at[0], &self->pack->element_tags,
                      (tag_list){tags, tag_sets_sort(tags, rows->count)});
    }
}

static void derive_unit(compilation *self, draft *row) {
    unit_row *unit = (unit_row *)row->row;
    const formula **by_slot = arena_new(self->kept, self->pack->stats.count, sizeof(formula *));
    for (size_t slot = 0; slot < self->pack->stats.count; slot++) {
        by_slot[slot] = pack_map_find(unit->stats, self->pack->stats.at[slot]);
    }
    unit->stats_by_slot = by_slot;
    self->pack->changes_units |= unit->exp_needed != NULL;
    self->pack->has_intents = self->pack->has_intents || unit->shows_intent;
}

static void derive_selector(compilation *self, draft *row) {
    (void)self;
    selector_row *selector = (selector_row *)row->row;
    const shape_columns *shape = &selector->shape;
    selector->is_spatial = shape->kind != SHAPE_NONE || shape->radius != NULL ||
                           shape->length != NULL || shape->width != NULL || shape->angle != NULL ||
                           selector->origin != NULL || selector->toward != NULL ||
                           selector->order == ORDER_NEAREST || selector->order == ORDER_FARTHEST;
}

static void derive_effect(compilation *self, draft *row) {
    effect_row *effect = (effect_row *)row->row;
    if (effect->kind == EFFECT_CHOOSE && effect->text != NULL) {
        effect->head.name = effect->text; // The catalog lists questions by name, like other rows.
    }
    self->pack->has_cooldowns |= effect->resource != NULL && resource_is_cooldown(effect->resource);
    self->pack->has_captures |= effect->kind == EFFECT_CAPTURE;

    const unit_row *summoned = effect->unit;
    if (summoned != NULL) {
        self->pack->summon_skills =
            MAX(self->pack->summon_skills, summoned->skills.count + summoned->deck.count);
        self->pack->summon_passives = MAX(self->pack->summon_passives, summoned->passives.count);
    }
}

static bool reads_matchup(const formula *node) {
    return node != NULL && (node->flags & FORMULA_READS_MATCHUP) != 0;
}

static void derive_pipeline(compilation *self, draft *row) {
    (void)self;
    pipeline_row *pipeline = (pipeline_row *)row->row;
    for (size_t i = 0; i < pipeline->steps.count; i++) {
        const step_row *step = pipeline->steps.at[i];
        pipeline->shares = pipeline->shares || step->once;
        pipeline->weighs_elements |= reads_matchup(step->amount) || reads_matchup(step->condition);
        for (size_t j = 0; j < step->values.count; j++) {
            pipeline->weighs_elements |= reads_matchup(step->values.at[j].value);
        }
    }
}

static bool is_volatile(const modifier_row *modifier) {
    unsigned flags =
        modifier->value->flags | (modifier->condition != NULL ? modifier->condition->flags : 0);
    return (flags & FORMULA_VOLATILE) != 0;
}

static void derive_modifier(compilation *self, draft *row) {
    (void)self;
    modifier_row *modifier = (modifier_row *)row->row;
    modifier->is_volatile = is_volatile(modifier);
}

static trigger_watch watch_of(const trigger_row *trigger) {
    if (trigger->on <= ON_ROUND_END) {
        return WATCH_ANY;
    }
    if (trigger->watch != WATCH_UNSET) {
        return trigger->watch;
    }
    return trigger->on == ON_ACTION ? WATCH_BY_SELF : WATCH_TO_SELF;
}

static void derive_hearing(compilation *self, status_row *status) {
    int8_t limits = 0;
    memset(status->limit_of, -1, sizeof status->limit_of);
    for (size_t i = 0; i < status->triggers.count; i++) {
        const trigger_row *trigger = status->triggers.at[i];
        status->hears[trigger->when] |= 1U << trigger->on;
        if (watch_of(trigger) != WATCH_TO_SELF && watch_of(trigger) != WATCH_BY_SELF) {
            status->watches_others = true;
        }
        if (trigger->on == ON_STAT_CHANGE) {
            status->watched_stats |=
                trigger->stat != NULL ? UINT64_C(1) << trigger->stat->slot : UINT64_MAX;
        }
        if (trigger->cooldown > 0 || trigger->max_uses > 0) {
            status->limit_of[i] = limits++;
        }
    }

    if (status->cooldown > 0 || status->max_uses > 0) {
        status->limit_of[PACK_TRIGGERS_MAX] = limits++;
    }
    self->pack->status_limits = MAX(self->pack->status_limits, (size_t)limits);
}

static void derive_status(compilation *self, draft *row) {
    status_row *status = (status_row *)row->row;
    status->modifies = status->restrictions != 0;
    for (size_t i = 0; i < status->modifiers.count; i++) {
        status->modifies_params |= status->modifiers.at[i]->param != NULL;
        if (status->modifiers.at[i]->stat != NULL) {
            status->modifies = true;
            status->is_volatile = status->is_volatile || is_volatile(status->modifiers.at[i]);
        }
    }
    status->is_volatile = status->is_volatile || (status->modifies && status->condition != NULL);
    status->depends_on_battle = status->is_volatile || status->condition != NULL;
    derive_hearing(self, status);
}

static void derive_trigger(compilation *self, draft *row) {
    (void)self;
    trigger_row *trigger = (trigger_row *)row->row;
    trigger->watch = watch_of(trigger);
}

static void derive_stage(compilation *self, draft *row) {
    stage_row *stage = (stage_row *)row->row;
    stage->first_round_time =
        stage->first_round_time > 0 ? stage->first_round_time : stage->round_time;
    stage->shown.id = stage->head.id;
    stage->shown.name = stage->head.name;
    stage->shown.mode = pack_mode_names[stage->mode];
    stage->shown.versus = stage->waves.count == 0;
    loot_list_assets(self, row);
}

static battle_builds builds_of(compilation *self, unit_list units) {
    battle_build *builds = arena_new(self->kept, units.count + 1, sizeof *builds);
    for (size_t i = 0; i < units.count; i++) {
        builds[i].unit = units.at[i]->head.id;
    }
    return (battle_builds){builds, units.count};
}

static void derive_companion(compilation *self, draft *row) {
    companion_row *companion = (companion_row *)row->row;
    companion->shown.id = companion->head.id;
    companion->shown.name = companion->head.name;
    companion->shown.portrait = companion->shown.portrait != NULL ? companion->shown.portrait : "";
    companion->shown.lineup = builds_of(self, companion->units);
}

static void derive_queue(compilation *self, draft *row) {
    (void)self;
    queue_row *queue = (queue_row *)row->row;
    queue->shown.id = queue->head.id;
    queue->shown.stage = &queue->stage->shown;
    queue->shown.fill_after_ms = battle_milliseconds(queue->fill_after_seconds);
}

static void (*const derivations[PACK_TABLES])(compilation *self, draft *row) = {
    [TABLE_UNITS] = derive_unit,           [TABLE_SELECTORS] = derive_selector,
    [TABLE_EFFECTS] = derive_effect,       [TABLE_PIPELINES] = derive_pipeline,
    [TABLE_STATUSES] = derive_status,      [TABLE_MODIFIERS] = derive_modifier,
    [TABLE_TRIGGERS] = derive_trigger,     [TABLE_STAGES] = derive_stage,
    [TABLE_COMPANIONS] = derive_companion, [TABLE_QUEUES] = derive_queue,
};

static int compare_stages(const void *left, const void *right) {
    const stage_row *first = *(const stage_row *const *)left;
    const stage_row *second = *(const stage_row *const *)right;
    return first->order != second->order ? first->order - second->order
                                         : first->head.index - second->head.index;
}

static void list_stages(compilation *self) {
    size_t count = self->tables[TABLE_STAGES].count;
    const stage_row **stages = arena_new(self->kept, count + 1, sizeof(stage_row *));
    for (size_t i = 0; i < count; i++) {
        stages[i] = pack_row(self->pack, TABLE_STAGES, i);
    }
    qsort(stages, count, sizeof(stage_row *), compare_stages);
    self->pack->stages.at = stages;
    self->pack->stages.count = count;
}

static void list_levels(compilation *self) {
    size_t count = self->tables[TABLE_LEVELS].count;
    fixed *exp = arena_new(self->kept, count + 1, sizeof *exp);
    for (size_t i = 0; i < count; i++) {
        const level_row *level = pack_row(self->pack, TABLE_LEVELS, i);
        exp[strtol(level->head.id, NULL, 10) - 1] = level->exp / FIXED_ONE;
    }
    self->pack->level_exp = (number_list){exp, count};
}

static void list_words(compilation *self) {
    size_t count = self->tables[TABLE_WORDS].count;
    word_list *list = &self->pack->words;
    list->words = arena_new(self->kept, count * WORD_FORMS_MAX + 1, sizeof *list->words);
    for (size_t i = 0; i < count; i++) {
        draft *row = self->tables[TABLE_WORDS].at[i];
        listed_word word = ((const word_row *)row->row)->listed;
        word.text = word.text != NULL ? word.text : row->id;
        if (!word_list_add(list, word, self->kept)) {
            draft_refuse(self, row, "text", "this has only spaces and invisible characters");
        }
    }
    word_list_sort(*list);
}

void derive_rest(compilation *self) {
    battle_pack *pack = self->pack;
    pack->game = pack_row(pack, TABLE_GAME, 0);
    pack->starter_units = builds_of(self, pack->game->starter_units);
    list_stages(self);
    list_levels(self);
    exchanges_derive(self);
    list_words(self);
    derive_elements(self);
    derive_skills(self);

    for (pack_table which = 0; which < PACK_TABLES; which++) {
        for (size_t i = 0; i < self->tables[which].count; i++) {
            draft *row = self->tables[which].at[i];
            if (derivations[which] != NULL) {
                derivations[which](self, row);
            }
        }
    }
}
