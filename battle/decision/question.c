#include "battle/decision/question.h"
#include "battle/state/stack.h"

// The cells that begin a question. Its candidates follow, and then the AI's picks.
enum {
    CELL_CHOOSER,
    CELL_ASKED,
    CELL_LEAST,
    CELL_MOST,
    CELL_CANDIDATES,
    CELL_ADVISED,
    HEAD_CELLS,
};

_Static_assert(GROUP_MAX - 1 <= UINT8_MAX, "a pick is kept in a byte");

void question_add(engine *run, const question *put) {
    int64_t *head = &run->cells[stack_reserve(run, HEAD_CELLS)];
    head[CELL_CHOOSER] = put->chooser;
    head[CELL_ASKED] = thing_of_unit(put->asked);
    head[CELL_LEAST] = (int64_t)put->least;
    head[CELL_MOST] = (int64_t)put->most;
    head[CELL_CANDIDATES] = (int64_t)put->from.count;
    head[CELL_ADVISED] = put->advice.count;

    stack_group(run, &put->from);
    int64_t *advice = &run->cells[stack_reserve(run, put->advice.count)];
    for (size_t i = 0; i < put->advice.count; i++) {
        advice[i] = put->advice.at[i];
    }
}

void question_close(engine *run, int first) {
    run->cells[stack_reserve(run, 1)] = first;
}

// Cells may come from a damaged snapshot, so every number is brought within its bounds.
static size_t within(int64_t cell, size_t most) {
    return (size_t)fixed_clamp(cell, 0, (int64_t)most);
}

question_reader question_read(const battle *state, const int64_t *cells, int count) {
    size_t end = count > 0 ? (size_t)count - 1 : 0;
    return (question_reader){state, cells, within(cells[end], end), end};
}

bool question_next(question_reader *in, question *found) {
    if (in->end - in->next < HEAD_CELLS) {
        return false;
    }
    const int64_t *head = &in->cells[in->next];
    in->next += HEAD_CELLS;
    found->chooser = (thing)head[CELL_CHOOSER];
    found->asked = thing_as_unit(in->state, (thing)head[CELL_ASKED]);

    size_t count = within(fixed_min(head[CELL_CANDIDATES], GROUP_MAX), in->end - in->next);
    found->from.count = count;
    for (size_t i = 0; i < count; i++) {
        found->from.at[i] = (thing)in->cells[in->next++];
    }
    found->most = within(fixed_min(head[CELL_MOST], BATTLE_PICKS_MAX), count);
    found->least = within(head[CELL_LEAST], found->most);

    size_t advised =
        within(fixed_min(head[CELL_ADVISED], (int64_t)found->most), in->end - in->next);
    found->advice.count = (uint8_t)advised;
    for (size_t i = 0; i < advised; i++) {
        found->advice.at[i] = (uint8_t)within(in->cells[in->next++], count - 1);
    }
    return true;
}

void question_of(const battle *state, const unit *who, question *found) {
    question_reader in = question_read(state, state->parked->cells, state->parked->cell_count);
    while (question_next(&in, found)) {
        if (found->asked == who) {
            return;
        }
    }
    *found = (question){0};
}

// So many candidates in a row, going round.
static battle_picks run_of(const question *put, size_t first, size_t count) {
    battle_picks picks = {.count = (uint8_t)count};
    for (size_t i = 0; i < count && put->from.count > 0; i++) {
        picks.at[i] = (uint8_t)((first + i) % put->from.count);
    }
    return picks;
}

battle_picks question_answer(const question *put, const battle_command *command) {
    if (command->aim == BATTLE_AIM_PICKS) {
        return command->picks;
    }
    return command->by == BATTLE_BY_AI ? put->advice : run_of(put, 0, put->least);
}

static bool check_picks(const question *put, const battle_picks *picks, failure *why) {
    if (picks->count < put->least || picks->count > put->most) {
        return put->least == put->most
                   ? failure_set_field(why, "picks", "Pick exactly %zu.", put->most)
                   : failure_set_field(why, "picks", "Pick from %zu to %zu.", put->least,
                                       put->most);
    }
    for (size_t i = 0; i < picks->count; i++) {
        if (picks->at[i] >= put->from.count) {
            return failure_set_field(why, "picks", "A pick is a place from 0 to %zu.",
                                     put->from.count - 1);
        }
        if (memchr(picks->at, picks->at[i], i) != NULL) {
            return failure_set_field(why, "picks", "%d is picked twice.", picks->at[i]);
        }
    }
    return true;
}

battle_verdict question_judge(const battle *state, const unit *who, const battle_command *command,
                              failure *why) {
    if (command->kind != BATTLE_COMMAND_CHOICE || !question_is_open(state)) {
        failure_set_field(why, "picks", "Unit %d has nothing to pick now.", who->id);
        return BATTLE_ILLEGAL_SKILL;
    }
    question put;
    question_of(state, who, &put);
    return check_picks(&put, &command->picks, why) ? BATTLE_LEGAL : BATTLE_ILLEGAL_TARGET;
}

static battle_command command_with(const unit *who, battle_by by, battle_picks picks) {
    return (battle_command){
        .by = by, .unit = who->id, .skill = BATTLE_PASS, .aim = BATTLE_AIM_PICKS, .picks = picks};
}

battle_command question_choose(const battle *state, const unit *who, battle_by by) {
    question put;
    question_of(state, who, &put);
    battle_picks picks = question_answer(&put, &(battle_command){.by = by});
    failure why;
    return command_with(who, by,
                        check_picks(&put, &picks, &why) ? picks : run_of(&put, 0, put.least));
}

size_t question_list_commands(const battle *state, const unit *who, battle_command *commands,
                              size_t count_max) {
    question put;
    question_of(state, who, &put);
    size_t count = 0;
    for (; count < count_max && count <= put.from.count; count++) {
        size_t picked = count < put.from.count ? put.most : put.least;
        commands[count] = command_with(who, BATTLE_BY_PLAYER, run_of(&put, count, picked));
    }
    return count;
}
