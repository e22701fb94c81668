// What can be told of the size of a formula's numbers without a battle. Private to the compiler.
#pragma once

#include "battle/compiler/parser/parser.h"
#include "battle/rows.h"

// From here up, a number that has no % sign is hardly a share.
#define TERMS_LARGE (5 * FIXED_ONE)

// A term is one of the parts that a formula adds up, or a branch of an `if`. These look only at
// terms that are numbers, or numbers times a counter such as a level: `100 + 10 * (level - 1)` has
// the terms 100 and 10. They return the first that fits, or 0.
fixed terms_find_percentage(const formula *node);
fixed terms_find_large_without_percent(const formula *node);

// Whether it is counted in points, as HP and attack are, so that 30% of it cannot be meant as 0.3.
bool terms_stat_is_points(const stat_row *stat);
bool terms_resource_is_points(const resource_row *resource);
bool terms_reads_points(const formula *node);

// Whether a hit's amount enters as points, and not as a factor for a stat that a step brings in.
bool terms_pipeline_takes_points(const pipeline_row *pipeline);
