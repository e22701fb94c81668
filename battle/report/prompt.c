// A deciding unit's choices, with all that a client needs to offer them. Prompts are most of what a
// server sends and have one view only, so they go straight to JSON, and what never changes of a
// skill's entry is written when the pack is compiled.
#include "base/json_write.h"
#include "battle/decision/legal.h"
#include "battle/decision/skill_area.h"
#include "battle/formula/evaluate.h"

static void write_number(buffer *out, const char *key, fixed value) {
    json_decimal(out, key, value, FIXED_DECIMALS);
}

void prompt_write_head(buffer *out, const skill_row *row, bool is_forced) {
    json_object(out, NULL);
    json_string(out, "skill", row->head.id);
    json_string(out, "name", row->head.name);
    json_string(out, "slot", pack_slot_names[row->slot]);
    json_string(out, "aim", pack_aim_names[is_forced ? AIM_NONE : row->aim]);
    json_array(out, "targets");
}

// `with` is needed unless every amount is constant.
static void write_cost(buffer *out, row_map cost, const reader *with) {
    buffer_append_text(out, ",\"cost\":{");
    for (size_t i = 0; i < cost.count; i++) {
        const resource_row *row = cost.at[i].row;
        write_number(out, row->head.id, evaluate(with, cost.at[i].value));
    }
    json_object_end(out);
}

void prompt_write_constant_cost(buffer *out, const skill_row *row) {
    bool is_constant = row->cost.count > 0;
    for (size_t i = 0; i < row->cost.count; i++) {
        is_constant = is_constant && row->cost.at[i].value->op == OP_CONSTANT;
    }
    if (is_constant) {
        write_cost(out, row->cost, &(reader){0});
    }
}

static inline char *put_target(char *next, const unit *target) {
    next = put_integer(next, target->id);
    *next = ',';
    return next + 1;
}

// Writes the entry up to the end of its targets.
static void write_targets(buffer *out, const battle *state, const offer *use, const aims *targets,
                          bool is_forced) {
    slice head = use->row->offer_json[is_forced];
    size_t most = targets->is_listed ? targets->list.count : state->unit_count;
    char *next = buffer_reserve(out, head.length + most * (INTEGER_BYTES_MAX + 1) + sizeof ",]");
    *next = ',';
    next += next[-1] != '[';
    next = mempcpy(next, head.data, head.length);

    unit_set left = is_forced ? 0 : targets->units;
    bool is_empty = left == 0;
    if (targets->is_listed) {
        for (size_t i = 0; !is_empty && i < targets->list.count; i++) {
            next = put_target(next, thing_as_unit(state, targets->list.at[i]));
        }
    } else {
        while (left != 0) {
            next = put_target(next, unit_set_take(state, &left));
        }
    }
    next += is_empty;
    next[-1] = ']'; // In place of the last comma.
    out->length = (size_t)(next - out->data);
}

static void write_aim(buffer *out, engine *run, const offer *use) {
    const skill_row *row = use->row;
    if (row->aim == AIM_POSITION) {
        fixed range = legal_range(run, use);
        json_object(out, "position");
        write_number(out, "x", use->who->position.x);
        write_number(out, "y", use->who->position.y);
        if (range != FIXED_MAX) {
            write_number(out, "range", range);
        }
        write_number(out, "width", run->state->stage->width);
        write_number(out, "height", run->state->stage->height);
        json_object_end(out);
    } else if (row->aim == AIM_OPTION) {
        json_array(out, "options");
        for (size_t i = 0; i < row->options.count; i++) {
            json_string(out, NULL, run->pack->tags.at[row->options.at[i]]);
        }
        json_array_end(out);
    }
}

static void write_measure(buffer *out, const char *key, fixed value) {
    if (value > 0) {
        write_number(out, key, value);
    }
}

static void write_area(buffer *out, engine *run, const offer *use) {
    const skill_area *covered = &use->row->area;
    context at;
    context_of_offer(use, &at);
    area measured = skill_area_measure(run, covered, &at);

    json_object(out, "area");
    json_string(out, "shape", pack_shape_names[covered->shape.kind]);
    json_string(out, "at", covered->anchor == ANCHOR_CASTER ? "unit" : "aim");
    write_measure(out, "radius", measured.radius);
    if (covered->shape.length != NULL) {
        write_number(out, "length", measured.length);
    }
    write_measure(out, "width", measured.width);
    write_measure(out, "angle", measured.angle);
    if (use->row->aim == AIM_DIRECTION) {
        write_number(out, "distance", legal_range(run, use));
    }
    json_object_end(out);
}

static void write_own_values(buffer *out, const battle_pack *pack, const fixed *values) {
    if (values[SKILL_COOLDOWN] > 0) {
        write_number(out, "cooldown", values[SKILL_COOLDOWN]);
    }
    if (pack->resources[SCOPE_SKILL].count > SKILL_BUILT_INS) {
        json_object(out, "values");
        for (size_t i = SKILL_BUILT_INS; i < pack->resources[SCOPE_SKILL].count; i++) {
            const resource_row *row = pack->resources[SCOPE_SKILL].at[i];
            if (row->visible != VISIBLE_NONE) {
                write_number(out, row->head.id, values[i]);
            }
        }
        json_object_end(out);
    }
}

// Writes the rest of an entry, after its targets.
static void write_terms(buffer *out, engine *run, const offer *use, const char *disabled) {
    const battle *state = run->state;
    const skill_row *row = use->row;
    write_aim(out, run, use);
    if (row->area.shape.kind != SHAPE_NONE) {
        write_area(out, run, use);
    }

    if (row->cost_json.length > 0) {
        buffer_append(out, row->cost_json.data, row->cost_json.length);
    } else if (row->cost.count > 0) {
        context at;
        context_of_offer(use, &at);
        write_cost(out, row->cost, &(reader){.run = run, .at = &at});
    }

    size_t known = thing_known_index(use->skill);
    if (known < use->who->skill_count) {
        write_own_values(out, run->pack, unit_skill_values(state, use->who, known));
    }
    if (offer_takes_item(use)) {
        const bag_entry *held = unit_find_item(state, use->who, row->item);
        json_string(out, "item", row->item->head.id);
        json_integer(out, "count", held != NULL ? held->count : 0);
    }
    if (row->has_shared_cost) {
        json_boolean(out, "shared", true);
    }
    if (legal_is_free(state, row)) {
        json_boolean(out, "free", true);
    }
    if (disabled != NULL) {
        json_string(out, "disabled", disabled);
    }
    json_object_end(out);
}

static inline void write_offer(buffer *out, engine *run, const offer *use) {
    aims targets;
    const char *disabled = legal_disabled(run, use, run->state->asked, &targets);
    write_targets(out, run->state, use, &targets, legal_is_forced(run->state, use->who, &targets));
    write_terms(out, run, use, disabled);
}

void battle_write_choices(buffer *out, const battle *state, int unit_id, battle_workspace *work) {
    engine *run = engine_visit(work, state, 0);
    const unit *who = unit_deciding(state, unit_id);
    json_integer(out, "unit", unit_id);
    json_array(out, "skills");

    offer use;
    for (size_t place = 0;
         who != NULL && legal_next_offer(state, who, state->asked, &place, &use);) {
        if (legal_is_listed(run, &use)) {
            write_offer(out, run, &use);
        }
    }
    json_array_end(out);
}

// A cut-in can be queued before it is ready, so it has its targets even while it is disabled.
static void write_cut_in(buffer *out, engine *run, const offer *use) {
    aims targets;
    const char *disabled = legal_disabled(run, use, NULL, &targets);
    if (disabled != NULL && use->row->aim == AIM_UNIT) {
        legal_targets(run, use, &targets);
    }
    write_targets(out, run->state, use, &targets, false);
    write_terms(out, run, use, disabled);
}

// Returns false if the unit has none.
static bool write_cut_ins_of(buffer *out, engine *run, const unit *who) {
    json_object(out, NULL);
    json_integer(out, "unit", who->id);
    json_array(out, "skills");

    size_t start = out->length;
    offer use;
    for (size_t place = 0; legal_next_offer(run->state, who, NULL, &place, &use);) {
        if (use.row->out_of_turn && legal_is_listed(run, &use)) {
            write_cut_in(out, run, &use);
        }
    }
    bool has_any = out->length > start;
    json_array_end(out);
    json_object_end(out);
    return has_any;
}

void battle_write_cut_ins(buffer *out, const battle *state, int seat_index,
                          battle_workspace *work) {
    if (!state->pack->has_cut_ins) {
        return;
    }

    engine *run = engine_visit(work, state, 0);
    size_t without = out->length;
    json_array(out, "cut_ins");
    size_t start = out->length;
    for (unit_set left = state->line.standing; left != 0;) {
        const unit *who = unit_set_take(state, &left);
        size_t before = out->length;
        if (who->seat == seat_index && who->commanded && !write_cut_ins_of(out, run, who)) {
            out->length = before;
        }
    }

    if (out->length > start) {
        json_array_end(out);
    } else {
        out->length = without;
    }
}
