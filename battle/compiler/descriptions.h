// Skills' descriptions, which follow their levels. Private to the compiler.
#pragma once

#include "battle/compiler/compilation.h"

// Fills a skill's parameters into its description, for each level, or refuses the row.
void descriptions_fill(compilation *self, draft *row);
