// Runs a chain: all that happens between two moments when the stack is empty, within its budget.
#pragma once

#include "battle/state/stack.h"

// Has no more effects begin in this chain, and tells why.
void chain_cut(engine *run, const context *at, limit_kind reason);

// Whether more may begin. If not, the chain is cut.
static inline bool chain_has_room(engine *run, const context *at) {
    if (run->frame_count >= FRAMES_SOFT_MAX || run->cell_count >= CELLS_SOFT_MAX) {
        chain_cut(run, at, LIMIT_DEPTH);
    }
    return !run->chain.cut;
}

// Counts an effect against the chain's budget, and says whether it may run.
static inline bool chain_spend(engine *run, const context *at) {
    chain *spent = &run->chain;
    if (spent->effects >= CHAIN_EFFECTS_MAX ||
        run->next_member - spent->first_member > CHAIN_MEMBERS_MAX ||
        run->work - spent->first_work > CHAIN_WORK_MAX) {
        chain_cut(run, at, LIMIT_BUDGET);
        return false;
    }
    spent->effects++;
    return chain_has_room(run, at);
}

// Runs until the stack is empty or a choice is asked.
void chain_run(engine *run);
