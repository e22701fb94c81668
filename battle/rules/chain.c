#include "battle/rules/chain.h"
#include "battle/report/tell.h"
#include "battle/rules/cast.h"
#include "battle/rules/effects.h"
#include "battle/rules/movement.h"
#include "battle/rules/stats.h"
#include "battle/rules/status.h"
#include "battle/rules/trigger_event.h"

void chain_cut(engine *run, const context *at, limit_kind reason) {
    if (!run->chain.cut) {
        run->chain.cut = true;
        tell_limit(run, at, reason);
    }
}

void chain_run(engine *run) {
    while (run->fault == NULL) {
        if (run->unsettled) {
            stats_settle(run);
        }
        if (run->limits != 0) {
            tell_noted_limits(run);
        }
        if (run->frame_count == 0 || run->stopped) {
            return;
        }

        frame *top = &run->frames[run->frame_count - 1];
        switch (top->kind) {
        case FRAME_EFFECTS:
            effects_step(run, top);
            break;
        case FRAME_TRIGGER_EVENT:
            trigger_event_step(run, top);
            break;
        case FRAME_CAST:
            cast_step(run, top);
            break;
        case FRAME_MOVE:
            movement_step(run, top);
            break;
        case FRAME_SWEEP:
            status_sweep_step(run, top);
            break;
        }
    }
}
