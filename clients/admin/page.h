// The operator's page, built into the program.
#pragma once

#include "base/file_set.h"

extern const file_set clients_admin_page;
