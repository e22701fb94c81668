// The ground that a skill covers, for clients to draw.
#pragma once

#include "battle/state/engine.h"

// Works out the measures of an area of the context's skill, but not where it lies.
area skill_area_measure(engine *run, const skill_area *covered, const context *at);

// The area of what the unit is winding up or channelling, as things stand; or SHAPE_NONE.
shape_kind skill_area_of_cast(engine *run, const unit *who, area *placed);
