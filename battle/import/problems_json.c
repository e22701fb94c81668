#include <inttypes.h>

#include "base/json_write.h"
#include "battle/import.h"

static void write_object(const table_problem *problem, buffer *out) {
    const table_origin *origin = &problem->origin;
    json_object(out, NULL);
    json_string(out, "severity", problem->severity == TABLE_ERROR ? "error" : "warning");
    json_optional(out, "file", origin->file);
    json_optional(out, "sheet", origin->sheet);
    if (origin->row != 0) {
        json_integer(out, "row", origin->row);
    }
    json_optional(out, "column", origin->column);

    if (origin->row != 0 && origin->column_number != 0) {
        json_raw(out, "cell", slice_of("\""));
        table_append_column_letters(out, origin->column_number);
        buffer_format(out, "%" PRIu32 "\"", origin->row);
    }
    json_string(out, "message", problem->message);
    json_object_end(out);
}

void table_problems_write_json(const table_problems *problems, buffer *out, const char *key) {
    json_array(out, key);
    for (size_t i = 0; i < problems->count; i++) {
        write_object(&problems->entries[i], out);
    }
    json_array_end(out);
}
