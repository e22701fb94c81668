// The parts of a battle that grow and shrink. They lie last in its memory, so that a battle at rest
// can do without the room that it is not using.
#pragma once

#include "battle/state/engine.h"

// Lays out the growing parts with this much room, from `start` bytes into `block`, and returns
// where they end. Without a block it only adds up their sizes.
size_t copy_lay_out_growing(battle *state, room wanted, char *block, size_t start);
