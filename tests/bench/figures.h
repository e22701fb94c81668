// The figures that a run reports, each the median of its samples.
#pragma once

#include "base/failure.h"
#include "tests/bench/bench.h"

// Runs the measures that give these keys, which commas separate; all of them if `keys` is NULL.
// Fails, having run none, if a key is unknown.
MUST_USE bool figures_measure(const char *keys, const bench_settings *settings, failure *why);

void figures_add(const char *key, double sample);

void figures_write_text(buffer *out);
void figures_write_json(buffer *out);
