// The ground that a skill covers, for clients to draw. It is read off the tables: the first shape
// among the skill's targets, effects, fields and projectiles that follows from its aim alone.
#include "battle/decision/skill_area.h"
#include "battle/decision/legal.h"
#include "battle/formula/evaluate.h"

enum {
    SEARCH_ROWS_MAX = 256,
    MEASURE_COST_MAX = 1000, // Measuring for clients is outside every budget.
};

typedef struct search {
    const skill_row *root;
    const skill_row *part;
    int rows_left;
    skill_area found;
} search;

// What the roles `point` and `target` stand for at one place in a skill.
typedef struct anchors {
    area_anchor point;
    area_anchor target;
} anchors;

static area_anchor anchor_of(const formula *place, area_anchor fallback, anchors known) {
    if (place == NULL || place->op != OP_ROLE) {
        return place == NULL ? fallback : ANCHOR_UNKNOWN;
    }
    switch (place->value) {
    case ROLE_OWNER:
    case ROLE_SOURCE:
        return ANCHOR_CASTER;
    case ROLE_POINT:
        return known.point;
    case ROLE_AIM:
    case ROLE_TARGET:
        return known.target;
    default:
        return ANCHOR_UNKNOWN;
    }
}

static bool is_measurable(const formula *measure) {
    return measure == NULL ||
           ((measure->flags & FORMULA_ROLLS) == 0 && measure->cost <= MEASURE_COST_MAX);
}

// Keeps a circle that lies at a known place, or another shape that goes from the caster to the aim.
static bool accept(search *self, shape_columns shape, area_anchor from, area_anchor to) {
    bool is_placed = shape.kind == SHAPE_CIRCLE ? from != ANCHOR_UNKNOWN
                                                : from == ANCHOR_CASTER && to == ANCHOR_AIM;
    if (shape.kind == SHAPE_NONE || !is_placed || !is_measurable(shape.radius) ||
        !is_measurable(shape.length) || !is_measurable(shape.width) ||
        !is_measurable(shape.angle)) {
        return false;
    }
    self->found = (skill_area){.shape = shape, .anchor = from, .part = self->part};
    return true;
}

static bool search_group(search *self, const formula *node, anchors known) {
    if (node != NULL && (node->op == OP_NAMED || node->op == OP_FILTER)) {
        return search_group(self, node->arguments[0], known);
    }
    if (node == NULL || node->op != OP_SELECTOR) {
        return false;
    }

    const selector_row *row = node->row;
    area_anchor usual = row->shape.kind == SHAPE_CIRCLE ? known.point : ANCHOR_CASTER;
    return accept(self, row->shape, anchor_of(row->origin, usual, known),
                  anchor_of(row->toward, known.point, known)) ||
           search_group(self, row->pool, known);
}

static bool search_effects(search *self, effect_list list, anchors known);

static bool search_projectile(search *self, const effect_row *launch, anchors known) {
    const projectile_row *row = launch->projectile;
    area_anchor usual = known.target == ANCHOR_CASTER ? known.point : known.target;
    area_anchor goal = anchor_of(launch->at, usual, known);
    if (row->path == PATH_STRAIGHT) {
        shape_columns line = {.kind = SHAPE_RECTANGLE, .length = row->range, .width = row->width};
        return accept(self, line, ANCHOR_CASTER, goal);
    }

    anchors landed = {.point = goal, .target = goal};
    return search_effects(self, row->effects, landed) || search_effects(self, row->on_end, landed);
}

static bool search_effect(search *self, const effect_row *row, anchors known) {
    if (row->source != NULL) {
        return false;
    }
    if (search_group(self, row->target, known)) {
        return true;
    }

    known.target = anchor_of(row->target, known.target, known);
    if (row->kind == EFFECT_FIELD) {
        area_anchor spot = anchor_of(row->at, known.point, known);
        shape_columns shape = row->field->shape;
        return accept(self, shape, shape.kind == SHAPE_CIRCLE ? spot : ANCHOR_CASTER, spot);
    }
    if (row->kind == EFFECT_LAUNCH) {
        return search_projectile(self, row, known);
    }
    return search_effects(self, row->effects, known) || search_effects(self, row->otherwise, known);
}

static bool search_effects(search *self, effect_list list, anchors known) {
    for (size_t i = 0; i < list.count && self->rows_left-- > 0; i++) {
        if (search_effect(self, list.at[i], known)) {
            return true;
        }
    }
    return false;
}

static bool search_part(search *self, const skill_row *part, anchors known) {
    self->part = part;
    if (part != self->root && part->aim == AIM_NONE && part->targets != NULL) {
        if (search_group(self, part->targets, known)) {
            return true;
        }
        known.target = ANCHOR_UNKNOWN;
    }
    for (size_t i = 0; i < part->steps.count && self->rows_left-- > 0; i++) {
        if (search_part(self, part->steps.at[i], known)) {
            return true;
        }
    }
    return search_effects(self, part->effects, known);
}

skill_area skill_area_find(const skill_row *root, const skill_row *part) {
    search self = {.root = root, .part = root, .rows_left = SEARCH_ROWS_MAX};
    bool has_point = root->aim == AIM_POSITION || root->aim == AIM_DIRECTION;
    anchors known = {.point = has_point ? ANCHOR_AIM : ANCHOR_CASTER, .target = ANCHOR_CASTER};

    if (root->aim == AIM_UNIT) {
        known = (anchors){ANCHOR_AIM, ANCHOR_AIM};
    } else if (root->targets != NULL) {
        if (search_group(&self, root->targets, known)) {
            return self.found;
        }
        known = (anchors){has_point ? ANCHOR_AIM : ANCHOR_UNKNOWN, ANCHOR_UNKNOWN};
    }
    search_part(&self, part, known);
    return self.found;
}

area skill_area_measure(engine *run, const skill_area *covered, const context *at) {
    context within = *at;
    within.skill = (at->skill & ~(thing)UINT16_MAX) | (thing)covered->part->head.index;

    budget_pause paused = engine_pause_budget(run);
    area measured = select_area(&(reader){.run = run, .at = &within}, &covered->shape);
    engine_resume_budget(run, paused);

    if (covered->shape.kind == SHAPE_RECTANGLE && covered->shape.width == NULL) {
        measured.width = PROJECTILE_WIDTH;
    }
    return measured;
}

shape_kind skill_area_of_cast(engine *run, const unit *who, area *placed) {
    const cast *walk = &who->cast;
    if (!unit_is_busy(who) || walk->depth == 0 ||
        (walk->stage != CAST_AWAIT_RELEASE && walk->stage != CAST_RELEASE)) {
        return SHAPE_NONE;
    }

    offer use = offer_of_plan(run->state, &walk->intent);
    const skill_row *part = pack_row(run->pack, TABLE_SKILLS, walk->path[walk->depth - 1]);
    const unit *target = thing_as_unit(run->state, walk->intent.target);
    bool betrays_target = target != NULL && (who->views & ~target->views) != 0;
    if (use.row == NULL || use.row->area.shape.kind == SHAPE_NONE || betrays_target) {
        return SHAPE_NONE;
    }
    skill_area covered = skill_area_find(use.row, part);
    if (covered.shape.kind == SHAPE_NONE) {
        return SHAPE_NONE;
    }

    context at;
    context_of_offer(&use, &at);
    at.point = walk->intent.point;
    if (target != NULL) {
        at.target = at.aim = walk->intent.target;
        at.point = use.row->tracking || part->tracking ? target->position : at.point;
    }

    *placed = skill_area_measure(run, &covered, &at);
    placed->from = covered.anchor == ANCHOR_CASTER ? who->position : at.point;
    placed->to = covered.shape.kind == SHAPE_CIRCLE ? placed->from : at.point;
    if (covered.shape.kind == SHAPE_RECTANGLE && covered.shape.length == NULL) {
        placed->length = space_distance(placed->from, placed->to);
    }
    return covered.shape.kind;
}
