#include "tests/battle/engine/secrecy.h"

#include "base/text.h"
#include "battle/state/skills.h"
#include "protocol/json/battle_json.h"
#include "tests/battle/engine/games/game.h"

static const char *check_skills(const battle *state, battle_record event) {
    const battle_member *pile = battle_record_find(event, BATTLE_KEY_PILE, BATTLE_VIEW_FULL);
    const battle_member *target = battle_record_find(event, BATTLE_KEY_TARGET, BATTLE_VIEW_FULL);
    const unit *who = unit_by_id(state, (int)target->value);
    for (int view = 0; pile != NULL && view < BATTLE_VIEWS; view++) {
        if (battle_record_find(event, BATTLE_KEY_SKILL, view) == NULL) {
            continue;
        }
        if (text_equal(pile->text, "draw")) {
            return "an event names a skill in a draw pile";
        }
        if (text_equal(pile->text, "hand") && view != BATTLE_VIEW_FULL && who != NULL &&
            view != who->side) {
            return "an event names a skill in an opponent's hand";
        }
    }
    return NULL;
}

static bool says(battle_record event, battle_key key, int view, const char *words) {
    const battle_member *member = battle_record_find(event, key, view);
    return member != NULL && text_has_word(words, member->text);
}

// Whether one of these events may have given the unit its first pile.
static bool lays_a_card(const battle_member *event, const battle_member *end, const unit *who) {
    for (; event < end; event = battle_member_next(event)) {
        battle_record inside = battle_record_inside(event);
        if (event->kind == BATTLE_EVENT_SKILLS &&
            says(inside, BATTLE_KEY_REASON, BATTLE_VIEW_FULL, "granted moved") &&
            battle_record_find(inside, BATTLE_KEY_TARGET, BATTLE_VIEW_FULL)->value == who->id) {
            return true;
        }
    }
    return false;
}

static const char *check_skip(const battle *state, const battle_member *skip,
                              const battle_member *end) {
    battle_record event = battle_record_inside(skip);
    const unit *who =
        unit_by_id(state, (int)battle_record_find(event, BATTLE_KEY_UNIT, BATTLE_VIEW_FULL)->value);
    if (who == NULL || !who->has_piles || lays_a_card(skip, end, who)) {
        return NULL;
    }

    for (int view = 0; view < BATTLE_VIEWS; view++) {
        bool is_outsider = view == BATTLE_VIEW_SPECTATOR || view == 1 - who->side;
        if (is_outsider && (skip->views >> view & 1) != 0 &&
            !says(event, BATTLE_KEY_REASON, view, "cancelled casting no_command") &&
            !says(event, BATTLE_KEY_RESTRICTION, view, "no_action")) {
            return "a skip tells an opponent what keeps a card from being played";
        }
    }
    return NULL;
}

const char *secrecy_check_events(const battle *state, battle_record events) {
    const char *leak = NULL;
    const battle_member *end = events.members + events.count;
    for (const battle_member *event = events.members; leak == NULL && event < end;
         event = battle_member_next(event)) {
        if (event->kind == BATTLE_EVENT_SKILLS) {
            leak = check_skills(state, battle_record_inside(event));
        } else if (event->kind == BATTLE_EVENT_SKIP) {
            leak = check_skip(state, event, end);
        }
    }
    return leak;
}

// Trades the places of a unit's top card and the first of another pile, or the last of its own.
static bool trade_top_card(const battle *state, const unit *who, skill_pile with) {
    group draw;
    group other;
    skills_list_pile(who, PILE_DRAW, &draw);
    skills_list_pile(who, with, &other);
    if (draw.count == 0 || other.count == 0) {
        return false;
    }
    known_skill *one = thing_known(state, draw.at[0]);
    known_skill *two = thing_known(state, other.at[with == PILE_DRAW ? other.count - 1 : 0]);
    known_skill was = *one;
    one->pile = two->pile;
    one->height = two->height;
    two->pile = was.pile;
    two->height = was.height;
    return true;
}

static uint64_t digest_of_everything(const battle *state, battle_workspace *work) {
    uint64_t digest = game_digest(0, battle_record_state(state, work));
    for (int i = 0; i < (int)state->seat_count; i++) {
        digest = game_digest(digest, battle_record_prompt(state, i, NULL, 0, work));
    }
    return digest;
}

static uint64_t digest_of_view(const battle *state, int view, battle_workspace *work) {
    buffer text = {0};
    battle_json_write_state(&text, state, view, work);
    for (int i = 0; i < (int)state->seat_count; i++) {
        if (state->seats[i].setup->side == view) {
            battle_json_write_record(&text, battle_record_prompt(state, i, NULL, 0, work), view);
        }
    }
    uint64_t digest = game_digest_bytes(0, buffer_slice(&text));
    buffer_free(&text);
    return digest;
}

const char *secrecy_check_twin(const battle *state, battle *twin, battle_workspace *work) {
    bool differs = false;
    for (size_t i = 0; i < twin->unit_count; i++) {
        differs = trade_top_card(twin, &twin->units[i], PILE_DRAW) || differs;
    }
    if (differs && digest_of_everything(state, work) != digest_of_everything(twin, work)) {
        return "the order of a draw pile shows";
    }

    int side = state->steps % BATTLE_SIDES;
    differs = false;
    for (size_t i = 0; i < twin->unit_count; i++) {
        if (twin->units[i].side == side) {
            differs = trade_top_card(twin, &twin->units[i], PILE_HAND) || differs;
        }
    }
    const int outsiders[] = {1 - side, BATTLE_VIEW_SPECTATOR};
    for (size_t i = 0; differs && i < COUNT_OF(outsiders); i++) {
        if (digest_of_view(state, outsiders[i], work) != digest_of_view(twin, outsiders[i], work)) {
            return "an opponent's hand shows";
        }
    }
    return NULL;
}
