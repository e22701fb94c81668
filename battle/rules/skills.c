#include "battle/rules/skills.h"
#include "battle/decision/legal.h"
#include "battle/formula/evaluate.h"
#include "battle/report/tell.h"
#include "battle/rules/resource.h"
#include "battle/rules/roster.h"
#include "battle/rules/unit.h"

// Takes a skill out of its pile, and lays it on top of another.
static void lay(unit *who, known_skill *known, skill_pile pile) {
    size_t height = 0;
    for (known_skill *other = who->skills; other < who->skills + who->skill_count; other++) {
        if (other->pile == known->pile && other->height > known->height) {
            other->height--;
        }
        height += other != known && other->pile == pile;
    }
    bool is_real = pile != PILE_NONE && pile != PILE_GONE;
    known->pile = (uint8_t)pile;
    known->height = is_real ? (uint8_t)height : 0;
    who->has_piles = who->has_piles || is_real;
}

static void shuffle(engine *run, unit *who) {
    uint8_t cards[KNOWN_MAX] = {0};
    size_t count = 0;
    for (size_t i = 0; i < who->skill_count; i++) {
        if (who->skills[i].pile == PILE_DRAW) {
            cards[count++] = (uint8_t)i;
        }
    }

    // Each roll picks the highest card that is left to lay.
    run->work += who->skill_count;
    for (; count > 0; count--) {
        size_t drawn = count > 1 ? (size_t)engine_roll(run, (int64_t)count) : 0;
        assert(drawn < count);
        who->skills[cards[drawn]].height = (uint8_t)(count - 1);
        memmove(&cards[drawn], &cards[drawn + 1], count - 1 - drawn);
    }
}

static inline void learn(unit *who, const battle_build *build, const skill_row *row,
                         skill_pile pile) {
    if (who->skill_count < who->skill_room &&
        (pile == PILE_DRAW || unit_find_skill(who, row) == NOT_KNOWN)) {
        who->skills[who->skill_count++] = (known_skill){
            .row = (uint16_t)row->head.index,
            .level = (uint16_t)roster_skill_level(build, row),
            .pile = (uint8_t)pile,
        };
    }
}

void skills_learn(engine *run, unit *who, const battle_build *build) {
    skill_list own = who->row->skills;
    for (size_t i = 0; i < own.count && who->skill_count == 0; i++) {
        if (own.at[i]->slot == SLOT_BASIC) {
            learn(who, build, own.at[i], PILE_NONE);
        }
    }
    for (size_t i = 0; i < own.count; i++) {
        learn(who, build, own.at[i], PILE_NONE);
    }
    for (size_t i = 0; build != NULL && i < build->learned_count; i++) {
        learn(who, build, pack_find(run->pack, TABLE_SKILLS, build->learned[i]), PILE_NONE);
    }

    skill_list common = run->pack->game->common_skills;
    bool has_common = who->seat != BATTLE_NO_SEAT && !who->summoned && roster_is_ownable(who->row);
    for (size_t i = 0; has_common && i < common.count; i++) {
        learn(who, build, common.at[i], PILE_NONE);
    }

    skill_list deck = who->row->deck;
    for (size_t i = 0; i < deck.count; i++) {
        learn(who, build, deck.at[i], PILE_DRAW);
    }
    who->has_piles = deck.count > 0;
    if (who->has_piles) {
        shuffle(run, who);
    }
}

// What a `skills` event says, beside the unit's skills and piles as they now are.
typedef struct news {
    const char *reason;
    thing skill;
    uint8_t views; // Who may know which skill it is.
    const char *pile;
    int count;
} news;

static void tell_news(engine *run, const context *cause, const unit *who, news told) {
    run->unsettled = true;
    run->work += who->skill_count;
    battle_member *event = tell_event(run, cause, BATTLE_EVENT_SKILLS, who->views);
    tell_integer(run, BATTLE_KEY_TARGET, who->id);
    tell_name(run, BATTLE_KEY_REASON, told.reason);
    if (told.views != 0) {
        tell_name(run, BATTLE_KEY_SKILL, skills_root_row(run->state, told.skill)->head.id)->views =
            told.views;
    }
    if (told.pile != NULL) {
        tell_name(run, BATTLE_KEY_PILE, told.pile);
    }
    if (told.count > 0) {
        tell_integer(run, BATTLE_KEY_COUNT, told.count);
    }

    battle_member *set = tell_set(run, BATTLE_KEY_UNITS, who->id);
    describe_skills(run, who);
    tell_end(run, set);
    tell_event_end(run, event);
}

// A skill is named to those who can see it where it now lies.
static void tell_arrival(engine *run, const context *cause, const char *reason, thing skill,
                         int count) {
    skill_pile pile = thing_known(run->state, skill)->pile;
    tell_news(run, cause, thing_user(run->state, skill),
              (news){.reason = reason,
                     .skill = skill,
                     .views = tell_views(run, skill, VISIBLE_ALL),
                     .pile = pile != PILE_NONE ? pack_pile_names[pile] : NULL,
                     .count = count});
}

// What still names the skill that had this place keeps only its row.
static void disown(const unit *who, size_t place, thing *skill) {
    if (thing_kind_of(*skill) == THING_SKILL && thing_user_index(*skill) == who->index &&
        thing_known_index(*skill) == place) {
        *skill = thing_of_skill(who, NOT_KNOWN, (uint16_t)*skill);
    }
}

static void disown_cells(engine *run, const unit *who, size_t place, span things) {
    for (int i = 0; things.first != NO_CELL && i < things.count; i++) {
        thing skill = (thing)run->cells[things.first + i];
        disown(who, place, &skill);
        run->cells[things.first + i] = skill;
    }
}

static void drop_commands(battle *state, unit *who, size_t place) {
    intent *plans[] = {&state->plan, &who->chosen, &who->queued};
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        if (plans[i]->skill == skills_thing_at(who, place)) {
            *plans[i] = (intent){0};
        }
    }
}

// Before a place is used again, so that the next skill in it inherits nothing.
static void vacate(engine *run, unit *who, size_t place) {
    battle *state = run->state;
    drop_commands(state, who, place);
    disown(who, place, &who->cast.intent.skill);
    disown(who, place, &who->last_skill);

    run->work += (int64_t)state->status_count + run->frame_count + run->cell_count;
    for (size_t i = 0; i < state->status_count; i++) {
        disown(who, place, &state->statuses[i].skill);
    }
    for (size_t i = 0; i < state->object_count; i++) {
        disown(who, place, &state->objects[i].skill);
    }
    for (frame *each = run->frames; each < run->frames + run->frame_count; each++) {
        for (size_t role = 0; role < COUNT_OF(each->context.roles); role++) {
            disown(who, place, &each->context.roles[role]);
        }
        disown_cells(run, who, place, each->context.targets);
        if (each->kind == FRAME_CAST) {
            disown(who, place, &each->cast.cast.intent.skill);
        } else if (each->kind == FRAME_EFFECTS && each->effects.current != NULL) {
            disown_cells(run, who, place, each->effects.targets);
        }
    }
}

// Gives the unit one more skill, in its first free place. Returns NOTHING if it has none.
static thing add(engine *run, unit *who, known_skill model) {
    size_t place = 0;
    while (place < who->skill_count && who->skills[place].pile != PILE_GONE) {
        place++;
    }
    if (place == who->skill_room) {
        engine_limit(run, LIMIT_SKILLS);
        return NOTHING;
    }
    if (place < who->skill_count) {
        vacate(run, who, place);
    } else {
        who->skill_count++;
    }

    run->work += who->skill_count;
    who->skills[place] = (known_skill){.row = model.row, .level = model.level};
    lay(who, &who->skills[place], model.pile);
    thing skill = skills_thing_at(who, place);
    memset(thing_values(run->state, skill), 0,
           run->state->resources[SCOPE_SKILL].width * sizeof(fixed));
    resource_initialize(run, SCOPE_SKILL, skill);
    return skill;
}

static void find_skills(engine *run, const effect_call *call, const unit *who, group *found) {
    if (call->row->skill == NULL) {
        select_or(run, &call->context, call->row->found_skills, POOL_TARGETS, found);
    } else {
        found->at[0] = thing_of_skill(who, NOT_KNOWN, (size_t)call->row->skill->head.index);
        found->count = 1;
    }
}

offer skills_offer_of_effect(engine *run, const effect_call *call, const unit *who) {
    group found;
    find_skills(run, call, who, &found);
    thing skill = found.count > 0 ? found.at[0] : NOTHING;
    const skill_row *row = skills_root_row(run->state, skill);
    if (row == NULL) {
        return (offer){0};
    }
    const known_skill *known = thing_known(run->state, skill);
    bool is_own = known != NULL && known->pile != PILE_GONE && thing_user(run->state, skill) == who;
    return offer_make(who, is_own ? thing_known_index(skill) : unit_find_skill(who, row), row);
}

void skills_spend(engine *run, const context *cause, thing skill) {
    known_skill *known = thing_known(run->state, skill);
    if (known != NULL && (known->pile == PILE_HAND || known->pile == PILE_DRAW)) {
        lay(thing_user(run->state, skill), known, PILE_DISCARD);
        tell_arrival(run, cause, "played", skill, 0);
    }
}

static unit *living_target(const engine *run, const effect_call *call) {
    unit *who = thing_unit(run->state, call->context.target);
    return who != NULL && who->alive ? who : NULL;
}

static int count_of(engine *run, const effect_call *call) {
    return fixed_to_int(evaluate_or(run, &call->context, call->row->count, FIXED_ONE), 0,
                        KNOWN_MAX + 1);
}

// What to grant for each skill that the effect finds, worked out before any place changes hands.
static size_t list_grants(engine *run, const effect_call *call, const unit *who,
                          known_skill *models) {
    const effect_row *effect = call->row;
    group found;
    find_skills(run, call, who, &found);
    size_t count = 0;
    for (size_t i = 0; i < found.count; i++) {
        const skill_row *row = skills_root_row(run->state, found.at[i]);
        if (row != NULL) {
            fixed level = evaluate_or(run, &call->context, effect->level,
                                      fixed_of(thing_level(run->state, found.at[i])));
            models[count++] = (known_skill){
                .row = (uint16_t)row->head.index,
                .level = (uint16_t)fixed_to_int(level, 1, row->max_level),
                .pile = (uint8_t)(effect->pile != PILE_UNSET ? effect->pile : PILE_NONE),
            };
        }
    }
    return count;
}

void skills_grant(engine *run, effect_call *call) {
    unit *who = living_target(run, call);
    if (who == NULL) {
        return;
    }
    known_skill models[GROUP_MAX];
    size_t kinds = list_grants(run, call, who, models);
    int wanted = count_of(run, call);

    for (size_t i = 0; i < kinds && chain_spend(run, &call->context); i++) {
        thing last = NOTHING;
        int count = 0;
        for (thing skill; count < wanted && (skill = add(run, who, models[i])) != NOTHING;
             count++) {
            effects_count(run, call->tally, skill);
            last = skill;
        }
        if (count > 0) {
            tell_arrival(run, &call->context, "granted", last, count);
        }
    }
}

// The target, if it is a skill that a unit in the battle still has.
static known_skill *held_target(const engine *run, const effect_call *call) {
    known_skill *known = thing_known(run->state, call->context.target);
    bool is_held = known != NULL && known->pile != PILE_GONE &&
                   thing_user(run->state, call->context.target)->presence == UNIT_PRESENT;
    return is_held ? known : NULL;
}

void skills_revoke(engine *run, effect_call *call) {
    known_skill *known = held_target(run, call);
    if (known == NULL) {
        return;
    }
    thing skill = call->context.target;
    unit *who = thing_user(run->state, skill);
    news told = {.reason = "revoked", .skill = skill, .views = tell_views(run, skill, VISIBLE_ALL)};
    lay(who, known, PILE_GONE);
    effects_count(run, call->tally, skill);
    tell_news(run, &call->context, who, told);
}

void skills_put(engine *run, effect_call *call) {
    known_skill *known = held_target(run, call);
    if (known != NULL) {
        thing skill = call->context.target;
        lay(thing_user(run->state, skill), known, call->row->pile);
        effects_count(run, call->tally, skill);
        tell_arrival(run, &call->context, "moved", skill, 0);
    }
}

void skills_shuffle(engine *run, effect_call *call) {
    unit *who = living_target(run, call);
    if (who != NULL && who->has_piles) {
        shuffle(run, who);
        effects_count(run, call->tally, thing_of_unit(who));
        tell_news(run, &call->context, who, (news){.reason = "shuffled"});
    }
}

// Draws as many as are wanted and the draw pile holds, and returns how many that is.
static int draw(engine *run, const effect_call *call, unit *who, int wanted) {
    group cards;
    skills_list_pile(who, PILE_DRAW, &cards);
    int count = (int)fixed_min(wanted, (int64_t)cards.count);
    for (int i = 0; i < count; i++) {
        lay(who, thing_known(run->state, cards.at[i]), PILE_HAND);
        effects_count(run, call->tally, cards.at[i]);
    }
    if (count > 0) {
        tell_news(run, &call->context, who, (news){.reason = "drawn", .count = count});
    }
    return count;
}

void skills_draw(engine *run, effect_call *call) {
    unit *who = living_target(run, call);
    if (who == NULL) {
        return;
    }
    int wanted = count_of(run, call);
    wanted -= draw(run, call, who, wanted);
    if (wanted == 0 || skills_count_pile(who, PILE_DISCARD) == 0) {
        return;
    }

    for (size_t i = 0; i < who->skill_count; i++) {
        who->skills[i].pile = who->skills[i].pile == PILE_DISCARD ? PILE_DRAW : who->skills[i].pile;
    }
    shuffle(run, who);
    tell_news(run, &call->context, who, (news){.reason = "shuffled"});
    draw(run, call, who, wanted);
}

// Piles stay out of it, so that a copy shows no hand; and so do the commands that all players have.
static bool goes_with_form(const battle_pack *pack, const known_skill *known) {
    skill_list common = pack->game->common_skills;
    for (size_t i = 0; i < common.count; i++) {
        if (common.at[i]->head.index == known->row) {
            return false;
        }
    }
    return known->pile == PILE_NONE;
}

static void take_skills(engine *run, unit *who, const unit *model) {
    for (size_t i = 0; i < who->skill_count; i++) {
        if (goes_with_form(run->pack, &who->skills[i])) {
            drop_commands(run->state, who, i);
            who->skills[i].pile = PILE_GONE;
        }
    }
    for (size_t i = 0; i < model->skill_count; i++) {
        if (goes_with_form(run->pack, &model->skills[i])) {
            add(run, who, model->skills[i]);
        }
    }
}

void skills_transform(engine *run, effect_call *call) {
    unit *who = living_target(run, call);
    const unit *model =
        thing_unit(run->state, evaluate_thing(run, &call->context, call->row->copy_of, NOTHING));
    if (who == NULL || model == NULL || model == who) {
        return;
    }

    who->name = who->name == who->row->head.name ? model->row->head.name : who->name;
    who->row = model->row;
    who->transformed = true;
    for (size_t slot = STAT_MAX_HP + 1; slot < run->pack->stats.count; slot++) {
        who->base[slot] = model->base[slot];
    }
    who->modified = UINT64_MAX >> (PACK_STATS_MAX - run->pack->stats.count);
    run->stale |= unit_bit(who);
    unit_disturb(run);
    take_skills(run, who, model);
    effects_count(run, call->tally, thing_of_unit(who));

    battle_member *event = tell_event(run, &call->context, BATTLE_EVENT_TRANSFORM, who->views);
    tell_integer(run, BATTLE_KEY_TARGET, who->id);
    battle_member *set = tell_set(run, BATTLE_KEY_UNITS, who->id);
    tell_name(run, BATTLE_KEY_UNIT, who->row->head.id);
    describe_name(run, who);
    describe_skills(run, who);
    tell_end(run, set);
    tell_event_end(run, event);
}

// Whom the new command is aimed at: the effect's choice, or the old command's, or the first legal.
static const unit *aim_of_command(engine *run, const effect_call *call, const offer *use,
                                  const intent *old) {
    thing given = evaluate_thing(run, &call->context, call->row->at, NOTHING);
    const unit *target = thing_unit(run->state, given != NOTHING ? given : old->target);
    aims legal;
    legal_targets(run, use, &legal);
    if ((given != NOTHING && use->row->aim != AIM_UNIT) ||
        (legal.units & unit_set_of(target)) != 0) {
        return target;
    }
    return legal.units != 0 ? thing_as_unit(run->state, aims_list(run->state, &legal)->at[0])
                            : NULL;
}

void skills_command(engine *run, effect_call *call) {
    unit *who = living_target(run, call);
    offer use = unit_stands(who) ? skills_offer_of_effect(run, call, who) : (offer){0};
    if (use.row == NULL) {
        return;
    }
    if (skills_is_out_of_reach(run->state, use.skill)) {
        use = offer_make(who, unit_find_skill(who, use.row), use.row);
    }

    battle *state = run->state;
    bool is_about_to_act = state->actor == thing_of_unit(who) &&
                           (state->phase == PHASE_TURN_CHOICE || state->phase == PHASE_TURN_ACTION);
    intent *plan = is_about_to_act ? &state->plan : &who->chosen;
    legal_aim(run, &use, aim_of_command(run, call, &use, plan), BATTLE_BY_TRIGGER, plan);
    run->unsettled = true;
    effects_count(run, call->tally, thing_of_unit(who));
}
