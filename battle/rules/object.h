// Projectiles and fields.
#pragma once

#include "battle/rules/effects.h"

void object_launch(engine *run, effect_call *call);
void object_lay_field(engine *run, effect_call *call);

// When it next does something.
fixed object_due_at(engine *run, const object *flying);
void object_fire(engine *run, object *flying);
