// A built-in game's tables as files, to start a game from.
#pragma once

#include "base/failure.h"
#include "base/file_set.h"

typedef enum starter_format {
    STARTER_JSON,
    STARTER_CSV,
    STARTER_XLSX, // One workbook, where the others are a file for each table.
} starter_format;

// Makes the folder if need be. Fails without writing if it holds tables already.
MUST_USE bool starter_write(file_set game, const char *folder, starter_format format, failure *why);
