// Expands tables.grammar, whose head describes its notation.
#pragma once

#include "base/buffer.h"
#include "battle/state/dice.h"

void grammar_expand(const char *rule_name, dice *luck, buffer *out);
