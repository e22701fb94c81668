// Players' lasting variables.
#pragma once

#include "battle/variables.h"
#include "storage/sql/batch.h"

void storage_variable_set(storage_batch *batch, const char *player, const variable_value *value);
void storage_variable_delete(storage_batch *batch, const char *player, const char *key);

// For the reading of an account.
struct sql;
variable_values variables_read_of_player(struct sql *db, const char *player);
