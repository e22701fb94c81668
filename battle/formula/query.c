// The part of formulas that asks about a battle.
#include "battle/formula/evaluate.h"
#include "battle/formula/modifiers.h"
#include "battle/state/gauge.h"

static fixed_wide read_it(const reader *with, const formula *node) {
    (void)node;
    return with->it;
}

static fixed_wide read_context_role(const reader *with, const formula *node) {
    return with->at->roles[node->value];
}

// The roles that are one thing wherever they are read.
static fixed_wide read_fixed_role(const reader *with, const formula *node) {
    static const thing_kind kinds[] = {[ROLE_POINT] = THING_POINT,
                                       [ROLE_BATTLE] = THING_BATTLE,
                                       [ROLE_NOTHING] = NOTHING,
                                       [ROLE_EVENT] = THING_TRIGGER_EVENT,
                                       [ROLE_ACTION] = THING_ACTION};
    (void)with;
    return thing_make(kinds[node->value], 0);
}

static fixed_wide read_battle_role(const reader *with, const formula *node) {
    const battle *state = with->run->state;
    const context *at = with->at;
    switch ((formula_role)node->value) {
    case ROLE_SUMMONER: {
        const unit *owner = thing_unit(state, at->owner);
        return owner != NULL ? owner->summoner : NOTHING;
    }
    case ROLE_SIDE:
        return thing_make(THING_SIDE, thing_side(state, at->owner) == 1);
    case ROLE_PLAYER:
        return thing_in_scope(state, at->owner, SCOPE_PLAYER);
    case ROLE_ROUND:
        return fixed_of(state->round);
    case ROLE_TIME:
        return state->time;
    case ROLE_WAVE:
        return fixed_of(state->wave);
    case ROLE_INDEX:
        return fixed_of(at->index);
    default:
        return fixed_of(at->release);
    }
}

static evaluator *role_evaluator(formula_role role) {
    switch (role) {
    case ROLE_IT:
        return read_it;
    case ROLE_POINT:
    case ROLE_BATTLE:
    case ROLE_NOTHING:
    case ROLE_EVENT:
    case ROLE_ACTION:
        return read_fixed_role;
    default:
        return role < ROLE_POINT ? read_context_role : read_battle_role;
    }
}

// What a question is about: the `source` of `source.atk`. Each question is a step of work.
static inline thing subject_of(const reader *with, const formula *node, size_t index) {
    const formula *inner = node->arguments[index];
    with->run->work++;
    if (inner->evaluate == read_context_role) {
        return with->at->roles[inner->value];
    }
    return (thing)inner->evaluate(with, inner);
}

static int rank_of(const battle *state, const unit *who) {
    int rank = 0;
    for (size_t i = 0; unit_stands(who) && i < state->unit_count; i++) {
        const unit *other = &state->units[i];
        rank += unit_stands(other) && other->side == who->side && other->slot <= who->slot;
    }
    return rank;
}

static int64_t read_unit_property(const battle *state, const unit *who, formula_property property) {
    switch (property) {
    case PROPERTY_SLOT:
        return fixed_of(who->slot);
    case PROPERTY_RANK:
        return fixed_of(rank_of(state, who));
    case PROPERTY_GAUGE:
        return fixed_divide(fixed_subtract(GAUGE_LENGTH, who->distance), GAUGE_LENGTH);
    case PROPERTY_WAIT:
        return gauge_wait(who);
    case PROPERTY_TURNS:
        return fixed_of(who->turns);
    case PROPERTY_DAMAGE_DEALT:
        return who->damage_dealt;
    case PROPERTY_DAMAGE_TAKEN:
        return who->damage_taken;
    case PROPERTY_HEALING_DONE:
        return who->healing_done;
    case PROPERTY_ALIVE:
        return who->alive;
    case PROPERTY_CASTING:
        return unit_is_busy(who);
    case PROPERTY_SUMMONED:
        return who->summoned;
    case PROPERTY_ACTING:
        return state->actor == thing_of_unit(who);
    case PROPERTY_PLACE:
        return who->slot != BENCH ? thing_of_slot(who->side, who->slot) : NOTHING;
    case PROPERTY_SUMMONER:
        return who->summoner;
    default:
        return thing_of_unit(who);
    }
}

static fixed_wide read_property(const reader *with, const formula *node) {
    thing what = subject_of(with, node, 0);
    formula_property property = (formula_property)node->value;
    const battle *state = with->run->state;
    switch (property) {
    case PROPERTY_LEVEL:
        return fixed_of(thing_level(state, what));
    case PROPERTY_X:
        return context_locate(with->run, with->at, what).x;
    case PROPERTY_Y:
        return context_locate(with->run, with->at, what).y;
    case PROPERTY_EXISTS:
        return what != NOTHING;
    case PROPERTY_SIDE:
        return thing_in_scope(state, what, SCOPE_SIDE);
    case PROPERTY_PLAYER:
        return thing_in_scope(state, what, SCOPE_PLAYER);
    case PROPERTY_OPPONENTS: {
        int side = thing_side(state, what);
        return side != NO_SIDE ? thing_make(THING_SIDE, side == 0) : NOTHING;
    }
    case PROPERTY_SOURCE: {
        const status *held = thing_as_status(state, what);
        return held != NULL ? held->source : NOTHING;
    }
    default:
        break;
    }

    if (property == PROPERTY_SLOT && thing_kind_of(what) == THING_SLOT) {
        return fixed_of(thing_slot_number(what));
    }
    const unit *who = thing_unit(state, what);
    return who != NULL ? read_unit_property(state, who, property) : 0;
}

// Cells are not typed, and a damaged snapshot could hold anything in them.
static int64_t read_cell(const engine *run, int first, int offset) {
    return first != NO_CELL && first + offset < run->cell_count ? run->cells[first + offset] : 0;
}

static fixed_wide read_resource(const reader *with, const formula *node) {
    const resource_row *row = node->row;
    engine *run = with->run;
    if (row->scope == SCOPE_LOCAL) {
        return read_cell(run, with->at->scope, DETAIL_TALLIED + row->slot);
    }
    if (row->scope == SCOPE_EVENT) {
        const frame *top = context_trigger_event(run, with->at);
        return top != NULL ? read_cell(run, top->raised.values, row->slot) : 0;
    }

    thing what = subject_of(with, node, 0);
    if (row->scope == SCOPE_UNIT) {
        const unit *who = thing_unit(run->state, what);
        return who != NULL ? who->values[resource_place(run->state, row)] : 0;
    }
    const fixed *values = thing_values(run->state, thing_in_scope(run->state, what, row->scope));
    return values != NULL ? values[resource_place(run->state, row)] : 0;
}

static fixed_wide read_amount(const reader *with, const formula *node) {
    (void)node;
    const frame *found = context_trigger_event(with->run, with->at);
    return found != NULL ? found->raised.amount : 0;
}

static fixed_wide read_event(const reader *with, const formula *node) {
    const frame *found = context_trigger_event(with->run, with->at);
    if (found == NULL) {
        return 0;
    }
    switch ((formula_detail)node->value) {
    case DETAIL_CRIT:
        return found->raised.crit;
    case DETAIL_ABSORBED:
        return found->raised.absorbed;
    case DETAIL_DEALT:
        return found->raised.dealt;
    case DETAIL_MISS:
        return found->raised.miss;
    case DETAIL_TARGET:
        return found->context.target;
    case DETAIL_SOURCE:
        return found->context.source;
    case DETAIL_SKILL:
        return found->context.skill;
    case DETAIL_STATUS:
        return found->raised.status;
    default:
        return found->raised.duration;
    }
}

static fixed_wide aggregate(const reader *with, const formula *node) {
    group found;
    select_group(with, node->arguments[0], &found);
    if (node->op == OP_FIRST) {
        return found.count > 0 ? found.at[0] : NOTHING;
    }
    if (node->count == 1) {
        return fixed_of((int64_t)found.count);
    }

    reader each;
    named_candidate named;
    thing *candidate = evaluate_each(with, node->value != 0, &each, &named);
    fixed_wide total = 0;
    for (size_t i = 0; i < found.count; i++) {
        *candidate = found.at[i];
        fixed_wide value = node->arguments[1]->evaluate(&each, node->arguments[1]);
        if (node->op == OP_LOWEST || node->op == OP_HIGHEST) {
            bool wins = i == 0 || (node->op == OP_LOWEST) == (value < total);
            total = wins ? value : total;
        } else {
            total = evaluate_bound(with, total + value);
        }
    }

    switch (node->op) {
    case OP_COUNT:
        return total * FIXED_ONE;
    case OP_ANY:
        return total > 0;
    case OP_ALL:
        return total == (int64_t)found.count;
    default:
        return total;
    }
}

static fixed_wide read_candidate(const reader *with, const formula *node) {
    const named_candidate *named = with->named;
    for (int64_t i = 0; i < node->value; i++) {
        named = named->outer;
    }
    return named->what;
}

static bool holds(const battle *state, const status *held, thing what) {
    const unit *who = thing_as_unit(state, what);
    return !held->ended &&
           (held->holder == what || (who != NULL && thing_covers(state, held->holder, who)));
}

static fixed_wide find_statuses(const reader *with, const formula *node) {
    const battle *state = with->run->state;
    thing what = subject_of(with, node, 0);

    fixed_wide stacks = 0;
    status_set covering = status_set_held_by(state, what) | state->index.shared;
    FOR_EACH_STATUS (i, state, covering) {
        const status *held = &state->statuses[i];
        with->run->work++;
        if (held->row != node->row || !holds(state, held, what)) {
            continue;
        }
        if (node->op != OP_STACKS) {
            return node->op == OP_HAS_STATUS ? 1 : thing_of_status(state, held);
        }
        stacks += status_values(state, held)[STATUS_STACKS];
    }
    return stacks;
}

// The tags of an event, an action, a status or a skill; NULL for what holds statuses instead.
static inline const tag_set *own_tags(const reader *with, thing what) {
    static const tag_set none;
    if (thing_kind_of(what) == THING_TRIGGER_EVENT) {
        const frame *top = context_trigger_event(with->run, with->at);
        return top != NULL ? &top->context.tags : &none;
    }
    if (thing_kind_of(what) == THING_ACTION) {
        return &with->at->tags;
    }

    const status *itself = thing_as_status(with->run->state, what);
    if (itself != NULL) {
        return &itself->row->tags;
    }
    const skill_row *skill = thing_skill_row(with->run->state, what);
    return skill != NULL ? &skill->tags : NULL;
}

// A thing's tags, to be asked about. A holder's may be more than one set has room for.
typedef struct tagged {
    tag_set tags;
    thing holder;
    bool has_more;
} tagged;

static inline tagged tags_of(const reader *with, thing what) {
    const tag_set *own = own_tags(with, what);
    if (own != NULL) {
        return (tagged){.tags = *own};
    }

    const battle *state = with->run->state;
    const unit *who = thing_as_unit(state, what);
    tagged found = {.holder = what};
    if (who != NULL) {
        found.tags = who->row->tags;
    }
    status_set held_set = status_set_held_by(state, what);
    FOR_EACH_STATUS (i, state, held_set) {
        const status *held = &state->statuses[i];
        with->run->work++;
        if (held->holder == what && !held->ended) {
            found.has_more |= !tags_join(&state->pack->tags, &found.tags, &held->row->tags);
        }
    }
    return found;
}

static inline bool is_tagged(engine *run, const tagged *what, int tag) {
    const tag_book *book = &run->pack->tags;
    bool found = tags_have(book, &what->tags, tag);
    for (size_t i = 0; what->has_more && !found && i < run->state->status_count; i++) {
        const status *held = &run->state->statuses[i];
        run->work++;
        found =
            held->holder == what->holder && !held->ended && tags_have(book, &held->row->tags, tag);
    }
    return found;
}

static bool has_element(const battle_pack *pack, const tagged *what) {
    return what->has_more || tags_have_any(&pack->tags, &pack->element_tags, &what->tags);
}

// The factor of the attack's elements; and in `shared`, whether the defender has one of them.
static fixed_wide weigh_elements(const reader *with, const tagged *attack, thing defender,
                                 bool *shared) {
    engine *run = with->run;
    row_list elements = run->pack->tables[TABLE_ELEMENTS];
    run->work += (int64_t)elements.count;
    fixed_wide factor = FIXED_ONE;
    for (size_t i = 0; i < elements.count; i++) {
        const element_row *element = (const element_row *)elements.at[i];
        if (!is_tagged(run, attack, element->tag)) {
            continue;
        }
        tagged defence = tags_of(with, defender);
        *shared = *shared || is_tagged(run, &defence, element->tag);
        for (size_t j = 0; j < element->against.count; j++) {
            if (is_tagged(run, &defence, element->against.at[j].tag)) {
                factor = evaluate_bound(
                    with, fixed_wide_multiply(factor, element->against.at[j].value->value));
            }
        }
    }
    return factor;
}

static fixed_wide compare_elements(const reader *with, const formula *node) {
    thing attacker = subject_of(with, node, 0);
    tagged attack = tags_of(with, attacker);
    thing defender = subject_of(with, node, 1);
    bool shared = false;
    fixed_wide factor = has_element(with->run->pack, &attack)
                            ? weigh_elements(with, &attack, defender, &shared)
                            : FIXED_ONE;
    if (thing_kind_of(attacker) == THING_TRIGGER_EVENT &&
        with->at->raised == with->run->frame_count - 1) {
        with->run->matchup = (matchup){defender, fixed_saturate(factor)};
    }
    return node->op == OP_MATCHUP ? factor : shared;
}

fixed_wide evaluate_matchup(engine *run, const context *hit) {
    if (run->matchup.defender == hit->target) {
        return run->matchup.factor;
    }

    int64_t work = run->work;
    unsigned limits = run->limits;
    bool shared = false;
    fixed_wide factor = weigh_elements(&(reader){.run = run, .at = hit},
                                       &(tagged){.tags = hit->tags}, hit->target, &shared);
    run->work = work;
    run->limits = limits;
    return factor;
}

static fixed_wide relate(const reader *with, const formula *node) {
    thing one = subject_of(with, node, 0);
    thing other = subject_of(with, node, 1);
    if (node->op == OP_DISTANCE) {
        return ground_distance(with->run->state->stage, context_locate(with->run, with->at, one),
                               context_locate(with->run, with->at, other));
    }
    int side = thing_side(with->run->state, one);
    return side != NO_SIDE && side == thing_side(with->run->state, other);
}

static fixed_wide ask_unit(const reader *with, const formula *node) {
    const battle *state = with->run->state;
    const unit *who = thing_unit(state, subject_of(with, node, 0));
    if (who == NULL) {
        return 0;
    }
    switch (node->op) {
    case OP_BASE:
        return who->base[((const stat_row *)node->row)->slot];
    case OP_IS_UNIT:
        return who->row == node->row;
    case OP_RESTRICTED:
        return unit_is(who, (restriction)node->value);
    default: {
        size_t known = unit_find_skill(who, node->row);
        return known != NOT_KNOWN ? thing_of_skill(who, known, who->skills[known].row) : NOTHING;
    }
    }
}

static fixed_wide count_items(const reader *with, const formula *node) {
    return fixed_of(thing_count_items(with->run->state, subject_of(with, node, 0), node->row));
}

static fixed_wide read_participation(const reader *with, const formula *node) {
    const battle *state = with->run->state;
    int index = thing_seat(state, subject_of(with, node, 0));
    return index != BATTLE_NO_SEAT ? FIXED_ONE - state->seats[index].absence : 0;
}

static fixed_wide read_stat(const reader *with, const formula *node) {
    const unit *who = thing_unit(with->run->state, subject_of(with, node, 0));
    return who != NULL ? who->stats[node->value] : 0;
}

static fixed_wide read_param(const reader *with, const formula *node) {
    return modifiers_param(with->run, subject_of(with, node, 0), node->row);
}

static fixed_wide read_result(const reader *with, const formula *node) {
    return read_cell(with->run, with->at->scope, (int)node->value);
}

static fixed_wide has_tag(const reader *with, const formula *node) {
    tagged what = tags_of(with, subject_of(with, node, 0));
    return is_tagged(with->run, &what, (int)node->value);
}

static fixed_wide is_skill(const reader *with, const formula *node) {
    const skill_row *row = node->row;
    thing what = subject_of(with, node, 0);
    const known_skill *root = thing_known(with->run->state, what);
    return thing_skill_row(with->run->state, what) == row ||
           (root != NULL && root->row == row->head.index);
}

static fixed_wide is_status(const reader *with, const formula *node) {
    const status *held = thing_as_status(with->run->state, subject_of(with, node, 0));
    return held != NULL && held->row == node->row;
}

static evaluator *const by_op[] = {
    [OP_PROPERTY] = read_property,
    [OP_STAT] = read_stat,
    [OP_RESOURCE] = read_resource,
    [OP_PARAM] = read_param,
    [OP_EVENT] = read_event,
    [OP_RESULT] = read_result,
    [OP_COUNT] = aggregate,
    [OP_ANY] = aggregate,
    [OP_ALL] = aggregate,
    [OP_SUM] = aggregate,
    [OP_LOWEST] = aggregate,
    [OP_HIGHEST] = aggregate,
    [OP_FIRST] = aggregate,
    [OP_HAS_STATUS] = find_statuses,
    [OP_STACKS] = find_statuses,
    [OP_STATUS_OF] = find_statuses,
    [OP_SKILL_OF] = ask_unit,
    [OP_HAS_TAG] = has_tag,
    [OP_IS_UNIT] = ask_unit,
    [OP_IS_SKILL] = is_skill,
    [OP_IS_STATUS] = is_status,
    [OP_RESTRICTED] = ask_unit,
    [OP_IS_ALLY] = relate,
    [OP_BASE] = ask_unit,
    [OP_DISTANCE] = relate,
    [OP_MATCHUP] = compare_elements,
    [OP_SAME_ELEMENT] = compare_elements,
    [OP_ITEM_COUNT] = count_items,
    [OP_PARTICIPATION] = read_participation,
    [OP_CANDIDATE] = read_candidate,
    [OP_SQUARE] = squares_ask,
    [OP_PATH_DISTANCE] = squares_ask,
    [OP_IN_SIGHT] = squares_ask,
    [OP_LAST_COMMAND] = query_last_command,
    [OP_PENDING_COMMAND] = query_pending_command,
    [OP_SAME_SKILL] = query_same_skill,
    [OP_RANDOM_SKILL] = query_random_skill,
};

evaluator *query_evaluator(const formula *node) {
    if (node->op == OP_ROLE) {
        return role_evaluator((formula_role)node->value);
    }
    if (node->op == OP_EVENT && node->value == DETAIL_AMOUNT) {
        return read_amount;
    }
    return node->op < COUNT_OF(by_op) ? by_op[node->op] : NULL;
}
