// The zip of XML parts that an .xlsx file is, through libzip and expat. Private to the table
// reader.
#pragma once

#include "battle/import/loader.h"

typedef struct package {
    loader *load;
    table_origin origin;
    struct zip *archive;
} package;

// Names come without their namespace. Any function may be NULL; one that returns false has reported
// why, and ends the reading.
typedef struct package_handlers {
    bool (*start)(void *context, const char *name, const char **attributes);
    bool (*end)(void *context, const char *name);
    void (*text)(void *context, slice text);
} package_handlers;

// These report their failures. `bytes` must outlive the package.
MUST_USE bool package_open(package *file, loader *load, table_origin origin, slice bytes);
MUST_USE bool package_read(package *file, const char *part, package_handlers handlers,
                           void *context);
void package_close(package *file);

// `part` may be NULL.
bool package_has(const package *file, const char *part);

// Reports that the workbook breaks its format, and returns false.
PRINTF_LIKE(2) bool package_damaged(const package *file, const char *format, ...);

// Returns "" for an attribute that is absent.
const char *package_attribute(const char **attributes, const char *name);

// Reads plain decimal digits.
MUST_USE bool package_number(const char *text, uint32_t *number);
