#include "battle/state/skills.h"

const skill_row *skills_root_row(const battle *state, thing skill) {
    const known_skill *known = thing_known(state, skill);
    return known != NULL ? pack_row(state->pack, TABLE_SKILLS, known->row)
                         : thing_skill_row(state, skill);
}

size_t skills_find_instance(const unit *who, const skill_row *row, int instance) {
    if (instance == 0) {
        return unit_find_skill(who, row);
    }
    size_t place = (size_t)instance - 1;
    bool is_there = place < who->skill_count && who->skills[place].row == row->head.index &&
                    known_is_at_hand(&who->skills[place]);
    return is_there ? place : NOT_KNOWN;
}

size_t skills_count_pile(const unit *who, skill_pile pile) {
    size_t count = 0;
    for (size_t i = 0; i < who->skill_count; i++) {
        count += who->skills[i].pile == pile;
    }
    return count;
}

void skills_list_pile(const unit *who, skill_pile pile, group *found) {
    int keys[KNOWN_MAX];
    found->count = 0;
    for (size_t i = 0; i < who->skill_count; i++) {
        if (who->skills[i].pile != pile) {
            continue;
        }
        int key = pile == PILE_HAND ? who->skills[i].height : -who->skills[i].height;
        size_t at = found->count++;
        for (; at > 0 && keys[at - 1] > key; at--) {
            keys[at] = keys[at - 1];
            found->at[at] = found->at[at - 1];
        }
        keys[at] = key;
        found->at[at] = skills_thing_at(who, i);
    }
}
