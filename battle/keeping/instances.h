// What the files of this folder share about instances.
#pragma once

#include "battle/keeping.h"

// Returns false.
bool instances_refuse_full(keeping_changes *changes);

// Takes a unit that has just been removed out of the line-up. Refuses if no hero is left.
MUST_USE bool lineup_let_go(keeping_changes *changes, const keeping_instance *gone);
