// Finds a stage to play, for a run that names none, in a game that may lack the script's.

#include "cli/bots/bot.h"

static size_t seats_of(const cJSON *stage) {
    int64_t seats = json_integer_or(stage, "seats", 1);
    return seats > 1 ? (size_t)seats : 1;
}

static bool is_free(const cJSON *stage) {
    const cJSON *cost = json_member(stage, "cost");
    return json_integer_or(cost, "gold", 0) == 0 && json_integer_or(cost, "exp", 0) == 0 &&
           cJSON_GetArraySize(json_member(cost, "items")) == 0;
}

// The script's own, or else the first with room. A free one is better, since bots soon run out of
// what an entry costs. NULL leaves the server to say what is wrong with the script's.
static const cJSON *choose_stage(const bots_plan *plan, const cJSON *stages) {
    const bots_role *role = plan->script->roles;
    size_t needed = plan->fits_parties ? 1 : (size_t)role->party_sizes.values[0];
    const cJSON *chosen = json_find(stages, "id", role->stages.values[0]);
    if (chosen != NULL) {
        return chosen;
    }

    JSON_EACH (stage, stages) {
        if (seats_of(stage) >= needed && (chosen == NULL || (is_free(stage) && !is_free(chosen)))) {
            chosen = stage;
        }
    }
    return chosen != NULL ? chosen : cJSON_GetArrayItem(stages, 0);
}

static void on_stages(void *owner, const cJSON *reply, const char *note) {
    (void)note;
    const bots_bot *bot = owner;
    bots_swarm *swarm = bot->swarm;
    if (!swarm->seeks_stage || swarm->phase >= BOTS_SETTLING) {
        return;
    }

    swarm->seeks_stage = false;
    const cJSON *stage = choose_stage(swarm->plan, json_member(reply, "stages"));
    if (stage != NULL) {
        swarm->stage = memory_string(json_string_or(stage, "id", ""));
    }
    if (stage != NULL && swarm->plan->fits_parties) {
        swarm->seats = seats_of(stage);
        bots_form_groups(swarm);
    }
    for (size_t i = 0; i < swarm->group_count; i++) {
        bots_group_nudge(&swarm->groups[i]);
    }
}

void bots_stage_seek(bots_bot *bot) {
    uint64_t now_ms = bots_now_ms(bot->swarm);
    if (now_ms >= bot->swarm->seek_at_ms) {
        bot->swarm->seek_at_ms = now_ms + BOTS_RETRY_MS;
        bots_ask(bot, "stage_list", NULL, NULL, on_stages);
    }
}
