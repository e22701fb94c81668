#include "battle/cells/patterns.h"

#include <stdlib.h>
#include <strings.h>
#include <utf8proc.h>

#include "base/text.h"
#include "battle/cells/spelling.h"

enum {
    ASCII_END = 0x80,
    DATE_PARTS = 3,
    MONTHS = 12,
    DAYS_MAX = 31,
    YEAR_DIGITS = 4,
    YEAR_MIN = 1900,
    YEAR_MAX = 2199,
};

static const char digits[] = "0123456789";

// Whether the text is one of the words, which spaces part, in any case.
static bool is_among(const char *words, slice text) {
    while (*words != '\0') {
        size_t length = strcspn(words, " ");
        if (length == text.length && strncasecmp(words, text.data, length) == 0) {
            return true;
        }
        words += length + strspn(words + length, " ");
    }
    return false;
}

// Nearly every error is capitals between # and ! or ?, whatever the language.
static bool has_error_shape(const char *text) {
    size_t letters = 0;
    for (text++; *text != '\0' && *text != '!' && *text != '?';) {
        int32_t character = 0;
        utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)text, -1, &character);
        utf8proc_category_t category = utf8proc_category(character);
        bool is_sign = character == u'¡' || character == u'¿' || strchr("/0_.", *text) != NULL;
        if (length < 1 || (category != UTF8PROC_CATEGORY_LU && !is_sign)) {
            return false;
        }
        letters += is_sign ? 0 : 1;
        text += length;
    }
    return letters > 1 && *text != '\0' && text[1] == '\0';
}

bool pattern_is_error_value(const char *text) {
    static const char unpunctuated[] =
        "#N/A #NV #N/V #N/D #N/B #N/DISP #I/T #Н/Д #Δ/Υ #YOK #HIÁNYZIK "
        "#NENÍ_K_DISPOZICI #NEDOSTUPNÝ #GETTING_DATA";
    static const char of_libreoffice[] = "Err Fehler Errore Erro Fout Ошибка 错误 錯誤 エラー";
    if (text[0] == '#') {
        return has_error_shape(text) || is_among(unpunctuated, slice_of(text));
    }

    const char *code = strstr(text, ":5");
    return code != NULL && strspn(code + 1, digits) == 3 && code[strlen(":502")] == '\0' &&
           (text[0] < 'a' || text[0] > 'z') &&
           is_among(of_libreoffice, spelling_trim((slice){text, (size_t)(code - text)}));
}

// Whole numbers that are joined by one kind of sign, without spaces.
typedef struct date_parts {
    long values[DATE_PARTS];
    size_t widths[DATE_PARTS];
    size_t count;
    size_t length;
    bool is_padded; // Some number has a zero in front.
} date_parts;

static date_parts read_parts(const char *text) {
    date_parts parts = {0};
    char sign = text[strspn(text, digits)];
    for (const char *next = text; parts.count < DATE_PARTS && spelling_is_digit(*next); next++) {
        size_t width = strspn(next, digits);
        parts.values[parts.count] = strtol(next, NULL, 10);
        parts.widths[parts.count++] = width;
        parts.is_padded = parts.is_padded || (width == 2 && *next == '0');
        next += width;
        parts.length = (size_t)(next - text);
        if (*next != sign || (sign != '/' && sign != '-')) {
            break;
        }
    }
    return parts;
}

static bool is_day_and_month(long first, long second) {
    return first >= 1 && second >= 1 && first <= DAYS_MAX && second <= DAYS_MAX &&
           (first <= MONTHS || second <= MONTHS);
}

static bool is_year(const date_parts *parts, size_t index, bool may_be_short) {
    return (may_be_short && parts->widths[index] == 2) ||
           (parts->widths[index] == YEAR_DIGITS && parts->values[index] >= YEAR_MIN &&
            parts->values[index] <= YEAR_MAX);
}

// The shorter forms count only if they are all that the formula says. `1/2` is always a half.
static bool is_date(const date_parts *parts, bool is_alone) {
    const long *values = parts->values;
    if (parts->count == DATE_PARTS) {
        return (is_year(parts, 0, is_alone) && is_day_and_month(values[1], values[2])) ||
               (is_year(parts, 2, is_alone) && is_day_and_month(values[0], values[1]));
    }
    return parts->count == 2 && is_alone && parts->is_padded;
}

slice pattern_find_date(const char *formula) {
    for (const char *next = formula; *next != '\0'; next++) {
        if (!spelling_is_digit(*next) || (next > formula && strchr(" (,", next[-1]) == NULL)) {
            continue;
        }
        date_parts parts = read_parts(next);
        char after = next[parts.length];
        if (strchr(" ),T", after) != NULL && is_date(&parts, next == formula && after == '\0')) {
            return (slice){next, parts.length};
        }
    }
    return pattern_is_short_date(formula) ? slice_of(formula) : (slice){0};
}

static bool is_month(slice text) {
    return is_among("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec", text) && text.data[0] < 'a';
}

static bool is_short_number(const char *text, const char *followed_by) {
    size_t width = strspn(text, digits);
    return (width == 1 || width == 2) && text_equal(text + width, followed_by);
}

bool pattern_is_short_date(const char *text) {
    size_t width = strspn(text, digits);
    const char *rest = text + width;
    if (width == 0) {
        size_t dash = strcspn(text, "-");
        return text[dash] == '-' && is_month((slice){text, dash}) &&
               is_short_number(text + dash + 1, "");
    }
    if (width <= 2 && strncmp(rest, "月", strlen("月")) == 0) {
        return is_short_number(rest + strlen("月"), "日");
    }
    return width <= 2 && *rest == '-' && is_month(slice_of(rest + 1));
}

bool pattern_is_type_name(const char *text) {
    static const char types[] =
        "int integer uint bigint long short byte float double number decimal bool boolean "
        "string str std text char varchar list array map dict enum json";
    text += *text == '(' ? 1 : 0;
    size_t length = 0;
    while (spelling_is_letter(text[length])) {
        length++;
    }
    char after = text[length + strspn(text + length, digits)];
    return is_among(types, (slice){text, length}) && strchr("([<,#?!&|:", after) != NULL;
}

// Whether the text ends in one of the words. Outside ASCII, a word needs no space before it.
static bool ends_in(const char *words, const char *text) {
    for (const char *word = text; *word != '\0'; word++) {
        bool may_start = word == text || word[-1] == ' ' || (unsigned char)word[-1] >= ASCII_END;
        if (may_start && is_among(words, slice_of(word))) {
            return true;
        }
    }
    return false;
}

bool pattern_is_id_caption(const char *text) {
    return ends_in("id identifier 编号 編號 序号 主键 唯一标识 番号 번호 아이디", text);
}

// "True Name" may well be a skill, so the everyday words count only alone.
bool pattern_is_name_caption(const char *text) {
    return is_among("name 名字 名前 이름 Название", slice_of(text)) || ends_in("名称 名稱", text);
}

bool pattern_is_total_caption(const char *text) {
    return is_among(
        "total totals subtotal sum average Summe Gesamt Totale Итого Всего 合计 总计 小计 "
        "平均 平均值 合計 總計 総計 小計 합계 총계 소계 평균",
        slice_of(text));
}
