// What the files of this folder share about instances.
#pragma once

#include "battle/keeping.h"
#include "battle/rows.h"

// Returns false.
bool instances_refuse_full(keeping_changes *changes);

// Raises a skill by one level. Refuses one that the unit lacks, or that is at its highest.
MUST_USE bool instances_raise_skill(keeping_changes *changes, battle_build *build,
                                    const skill_row *skill);

// Takes a unit that has just been removed out of the line-up. Refuses if no hero is left.
MUST_USE bool lineup_let_go(keeping_changes *changes, const keeping_instance *gone);
