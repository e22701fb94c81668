#include "workbench/stepping/layout.h"

#include "base/json_write.h"

enum {
    LINE_WIDTH = 100,
    INDENT = 2,
    ONE_LINE = -1,
};

static void append_item(buffer *out, const cJSON *item, int indent);

static void append_break(buffer *out, int indent) {
    if (indent != ONE_LINE) {
        buffer_format(out, "\n%*s", indent, "");
    }
}

static void append_container(buffer *out, const cJSON *item, int indent) {
    int inner = indent == ONE_LINE ? ONE_LINE : indent + INDENT;
    buffer_append_byte(out, cJSON_IsObject(item) ? '{' : '[');
    for (const cJSON *part = item->child; part != NULL; part = part->next) {
        append_break(out, inner);
        if (cJSON_IsObject(item)) {
            json_append_quoted(out, slice_of(part->string));
            buffer_append_text(out, ": ");
        }
        append_item(out, part, inner);
        if (part->next != NULL) {
            buffer_append_text(out, indent == ONE_LINE ? ", " : ",");
        }
    }
    append_break(out, indent);
    buffer_append_byte(out, cJSON_IsObject(item) ? '}' : ']');
}

static void append_item(buffer *out, const cJSON *item, int indent) {
    if (item->child == NULL) {
        char *printed = cJSON_PrintUnformatted(item);
        buffer_append_text(out, printed);
        cJSON_free(printed);
        return;
    }

    size_t start = out->length;
    append_container(out, item, ONE_LINE);
    if (indent == ONE_LINE) {
        return;
    }

    const char *line = memrchr(out->data, '\n', start);
    if (line == NULL || out->data + out->length - line > LINE_WIDTH) {
        out->length = start;
        append_container(out, item, indent);
    }
}

void layout_append(buffer *out, const cJSON *item) {
    append_item(out, item, 0);
    buffer_append_byte(out, '\n');
}
