// The sample game's tables as files, to start a game from.
#pragma once

#include "base/failure.h"

typedef enum starter_format {
    STARTER_JSON,
    STARTER_CSV,
    STARTER_XLSX, // One workbook, where the others are a file for each table.
} starter_format;

// Makes the folder if need be. Fails without writing if it holds tables already.
MUST_USE bool starter_write(const char *folder, starter_format format, failure *why);
