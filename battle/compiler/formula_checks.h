// Formulas that have the right types, but cannot mean what they say. Private to the compiler.
#pragma once

#include "battle/compiler/compilation.h"

// Refuses the row for any such formula. Not for a stored pack, which must load as it always has.
void formula_checks_run(compilation *self, draft *row);
