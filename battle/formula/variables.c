#include "battle/formula/variables.h"

static bool is_key(const char *key, const variable_row *row, const char *holder) {
    size_t length = strlen(row->head.id);
    if (strncmp(key, row->head.id, length) != 0) {
        return false;
    }
    return holder == NULL ? key[length] == '\0'
                          : key[length] == ':' && strcmp(key + length + 1, holder) == 0;
}

static int64_t read_setup(const variable_reader *base, const variable_row *row,
                          const char *holder) {
    const setup_variables *self = (const setup_variables *)base;
    battle_amounts values = {0};
    if (row->scope == VARIABLE_UNIT) {
        values = self->build != NULL ? self->build->variables : values;
    } else if (self->seat != NULL) {
        values = self->seat->variables;
        holder = holder == NULL && row->scope == VARIABLE_STAGE ? self->stage : holder;
    }

    for (size_t i = 0; i < values.count; i++) {
        if (is_key(values.entries[i].asset, row, holder)) {
            return values.entries[i].count;
        }
    }
    return variable_start(row, holder);
}

setup_variables variables_of_setup(const battle *state, int seat_index, const battle_build *build) {
    const battle_seat *seats = state->setup->seats;
    for (size_t i = 0; seat_index == BATTLE_NO_SEAT && i < state->seat_count; i++) {
        seat_index = seats[i].side == 0 ? (int)i : BATTLE_NO_SEAT;
    }
    return (setup_variables){{read_setup}, state->stage->head.id, &seats[seat_index], build};
}

// The setup's units were numbered first: each seat's that are fielded, and then the enemies.
const battle_build *variables_find_build(const battle *state, const unit *who) {
    size_t most = state->stage->max_units > 0 ? (size_t)state->stage->max_units : SIZE_MAX;
    size_t place = (size_t)who->id - 1;
    for (size_t i = 0; i < state->seat_count; i++) {
        battle_builds lineup = state->setup->seats[i].lineup;
        size_t fielded = lineup.count < most ? lineup.count : most;
        if (place < fielded) {
            return &lineup.entries[place];
        }
        place -= fielded;
    }
    return place < state->setup->enemies.count ? &state->setup->enemies.entries[place] : NULL;
}

const variable_row *variables_find(const battle_pack *pack, const char *key, const char **holder) {
    char id[BATTLE_ID_SIZE] = {0};
    size_t length = strcspn(key, ":");
    memcpy(id, key, length < sizeof id ? length : 0);
    *holder = key[length] == ':' ? key + length + 1 : NULL;
    return pack_find(pack, TABLE_VARIABLES, id);
}

static bool suits(const battle_pack *pack, const variable_row *row, const char *holder) {
    if (row->holders == PACK_TABLES || holder == NULL) {
        return row->holders == PACK_TABLES && holder == NULL;
    }
    return strcmp(holder, VARIABLE_TOTAL) == 0 || pack_find(pack, row->holders, holder) != NULL;
}

bool variables_check(const battle_pack *pack, battle_amounts values, bool of_unit, failure *why) {
    for (size_t i = 0; i < values.count; i++) {
        const char *key = values.entries[i].asset;
        const char *holder = NULL;
        const variable_row *row = variables_find(pack, key, &holder);
        if (row == NULL || (row->scope == VARIABLE_UNIT) != of_unit) {
            return failure_set_field(why, "variables", "A %s has no variable \"%s\".",
                                     of_unit ? "unit" : "player", key);
        }
        if (!suits(pack, row, holder)) {
            return failure_set_field(why, "variables", "\"%s\" is no key: write %s%s.", key,
                                     row->head.id,
                                     row->holders == PACK_TABLES    ? " alone"
                                     : row->scope == VARIABLE_STAGE ? ":STAGE"
                                                                    : ":EXCHANGE");
        }
    }
    return true;
}

static int64_t read_in_battle(const reader *with, const formula *node) {
    const variable_read *wanted = node->row;
    const battle *state = with->run->state;
    thing what = node->count > 0 ? (thing)evaluate(with, node->arguments[0]) : with->at->owner;
    const unit *who = thing_unit(state, what);
    int seat_index = thing_seat(state, what);

    setup_variables known = variables_of_setup(
        state, seat_index, who != NULL ? variables_find_build(state, who) : NULL);
    known.seat = seat_index != BATTLE_NO_SEAT || node->count == 0 ? known.seat : NULL;
    with->run->work += 1 + (known.seat != NULL ? (int64_t)known.seat->variables.count / 8 : 0);
    return read_setup(&known.reader, wanted->row, wanted->holder);
}

fixed_wide variables_read(const reader *with, const formula *node) {
    const variable_read *wanted = node->row;
    if (with->run != NULL) {
        return (fixed_wide)read_in_battle(with, node) * FIXED_ONE;
    }

    const variable_reader *source = with->profile->variables;
    return (fixed_wide)(source != NULL ? source->read(source, wanted->row, wanted->holder)
                                       : variable_start(wanted->row, wanted->holder)) *
           FIXED_ONE;
}

fixed_wide variables_read_ending(const reader *with, const formula *node) {
    const profile *known = with->profile;
    if (known == NULL) {
        return 0;
    }
    if (node->op != OP_GAINED) {
        return node->op == OP_WON ? known->has_won : known->has_fled;
    }

    fixed_wide total = 0;
    for (size_t i = 0; i < known->gained.count; i++) {
        if (strcmp(known->gained.entries[i].asset, node->row) == 0) {
            total += (fixed_wide)known->gained.entries[i].count * FIXED_ONE;
        }
    }
    return total;
}
