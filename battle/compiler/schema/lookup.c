// Finds things in the schema.
#include "base/text.h"
#include "battle/compiler/schema/schema.h"

pack_table schema_find_table(const char *name) {
    pack_table which = 0;
    while (which < PACK_TABLES && !text_equal(schema_tables[which].name, name)) {
        which++;
    }
    return which;
}

const schema_column *schema_find_column(pack_table which, const char *name) {
    for (size_t i = 0; i < schema_tables[which].column_count; i++) {
        if (text_equal(schema_tables[which].columns[i].name, name)) {
            return &schema_tables[which].columns[i];
        }
    }
    return NULL;
}

const schema_built_in *schema_find_built_in(pack_table which, const char *id) {
    for (const schema_built_in *row = schema_built_ins; row->id != NULL; row++) {
        if (row->table == which && text_equal(row->id, id)) {
            return row;
        }
    }
    return NULL;
}
