#include "base/word_list.h"

#include <stdlib.h>
#include <utf8proc.h>

#include "base/text.h"

// What a reader takes for one character: a grapheme cluster, and any after it that fold to nothing.
typedef struct character {
    size_t written; // Where it begins in the text...
    size_t folded;  // ...and in the folded text.
    bool joins;     // It is a letter of a script that parts its words with spaces.
    bool masked;
} character;

// One more character than `count` marks the ends.
typedef struct spelling {
    buffer folded;
    character *characters;
    size_t count;
} spelling;

typedef struct code_range {
    int32_t first;
    int32_t last;
} code_range;

// What only decorates or stretches the letters, once they have taken their own accents.
static const code_range ornaments[] = {
    {0x300, 0x36f},   {0x1ab0, 0x1aff}, {0x1dc0, 0x1dff}, // Loose accents, and strokes.
    {0x20d0, 0x20ff}, {0xfe20, 0xfe2f}, {0x483, 0x489},   // Overlays, and frames.
    {0x591, 0x5bd},   {0x5c1, 0x5c2},                     // Hebrew's points.
    {0x640, 0x640},   {0x64b, 0x652},                     // Arabic's tatweel, and its vowels.
};

// Letters that Greek and Turkish capitals do not keep apart from others, and those others.
static const char *const lost_in_capitals[][2] = {
    {"ά", "α"}, {"έ", "ε"}, {"ή", "η"}, {"ί", "ι"}, {"ό", "ο"}, {"ύ", "υ"}, {"ώ", "ω"}, {"ı", "i"},
};

// Thai, Lao, Tibetan and Burmese; Khmer. Chinese, Japanese and Korean are known by their width.
static const code_range unspaced_scripts[] = {{0xe00, 0x109f}, {0x1780, 0x17ff}};

static bool is_within(const code_range *ranges, size_t count, int32_t code) {
    for (size_t i = 0; i < count; i++) {
        if (code >= ranges[i].first && code <= ranges[i].last) {
            return true;
        }
    }
    return false;
}

static size_t read_code(const char *text, int32_t *code) {
    utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, code);
    return length > 0 ? (size_t)length : 1;
}

static bool joins_neighbours(const char *folded) {
    int32_t code = 0;
    read_code(folded, &code);
    utf8proc_category_t category = utf8proc_category(code);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO &&
           utf8proc_charwidth(code) < 2 &&
           !is_within(unspaced_scripts, COUNT_OF(unspaced_scripts), code);
}

static size_t measure_cluster(const char *text) {
    int32_t state = 0;
    int32_t code = 0;
    size_t length = read_code(text, &code);
    while (text[length] != '\0') {
        int32_t previous = code;
        size_t more = read_code(text + length, &code);
        if (utf8proc_grapheme_break_stateful(previous, code, &state)) {
            break;
        }
        length += more;
    }
    return length;
}

// Spaces at the start, and all but the first of a run, fold to nothing.
static void append_folded(buffer *out, slice cluster) {
    char *written = memory_copy(cluster.data, cluster.length);
    char *folded = text_fold(written);
    for (const char *at = folded; *at != '\0';) {
        int32_t code = 0;
        size_t length = read_code(at, &code);
        bool is_spare = code == ' ' && (out->length == 0 || out->data[out->length - 1] == ' ');
        if (!is_spare && !is_within(ornaments, COUNT_OF(ornaments), code)) {
            buffer_append(out, at, length);
        }
        at += length;
    }
    free(folded);
    free(written);
}

static spelling spell(const char *text) {
    spelling spelt = {.characters = memory_new(strlen(text) + 1, sizeof(character))};
    size_t at = 0;
    while (text[at] != '\0') {
        slice cluster = {text + at, measure_cluster(text + at)};
        size_t start = spelt.folded.length;
        append_folded(&spelt.folded, cluster);
        if (spelt.folded.length > start) {
            bool joins = joins_neighbours(buffer_text(&spelt.folded) + start);
            spelt.characters[spelt.count++] = (character){at, start, joins, false};
        }
        at += cluster.length;
    }
    spelt.characters[spelt.count] = (character){.written = at, .folded = spelt.folded.length};
    return spelt;
}

static void spelling_free(spelling *spelt) {
    buffer_free(&spelt->folded);
    free(spelt->characters);
}

static const char *fold(const char *text, arena *pool) {
    spelling spelt = spell(text);
    const char *folded = text_trim(arena_string(pool, buffer_text(&spelt.folded)));
    spelling_free(&spelt);
    return folded;
}

// What a folded word folds to when it is written in capitals.
static const char *fold_capitals(const char *folded, arena *pool) {
    buffer out = {0};
    for (const char *at = folded; *at != '\0';) {
        int32_t code = 0;
        slice letter = {at, read_code(at, &code)};
        at += letter.length;
        for (size_t i = 0; i < COUNT_OF(lost_in_capitals); i++) {
            if (strncmp(letter.data, lost_in_capitals[i][0], strlen(lost_in_capitals[i][0])) == 0) {
                letter = slice_of(lost_in_capitals[i][1]);
                break;
            }
        }
        buffer_append(&out, letter.data, letter.length);
    }
    const char *capitals = arena_string(pool, buffer_text(&out));
    buffer_free(&out);
    return capitals;
}

bool word_list_add(word_list *list, listed_word word, arena *pool) {
    word.text = fold(word.text, pool);
    if (word.text[0] == '\0') {
        return false;
    }
    list->words[list->count++] = word;

    const char *capitals = fold_capitals(word.text, pool);
    if (!text_equal(capitals, word.text)) {
        word.text = capitals;
        list->words[list->count++] = word;
    }
    return true;
}

static int compare_words(const void *left, const void *right) {
    return strcmp(((const listed_word *)left)->text, ((const listed_word *)right)->text);
}

void word_list_sort(word_list list) {
    qsort(list.words, list.count, sizeof *list.words, compare_words);
}

// The first word from `first` on that does not sort before the beginning.
static size_t seek(word_list list, size_t first, slice beginning) {
    for (size_t end = list.count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (strncmp(list.words[middle].text, beginning.data, beginning.length) < 0) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return first;
}

static bool is_word(const char *word, slice part) {
    return strncmp(word, part.data, part.length) == 0 && word[part.length] == '\0';
}

static bool parts_words(const spelling *spelt, size_t index) {
    return index == 0 || !spelt->characters[index - 1].joins || !spelt->characters[index].joins;
}

// For each action, moves `ends` on to the end of the longest word that begins at `start`.
static void find_words(word_list list, word_use use, const spelling *spelt, size_t start,
                       size_t ends[WORD_ACTIONS]) {
    size_t from = spelt->characters[start].folded;
    size_t next = 0;
    for (size_t end = start + 1; end <= spelt->count; end++) {
        slice part = {spelt->folded.data + from, spelt->characters[end].folded - from};
        next = seek(list, next, part);
        if (next == list.count || strncmp(list.words[next].text, part.data, part.length) != 0) {
            return;
        }

        bool is_whole = parts_words(spelt, start) && parts_words(spelt, end);
        for (; next < list.count && is_word(list.words[next].text, part); next++) {
            size_t *furthest = &ends[list.words[next].actions[use]];
            if ((is_whole || list.words[next].anywhere) && end > *furthest) {
                *furthest = end;
            }
        }
    }
}

// Returns false if a word is refused.
static bool mark_words(word_list list, word_use use, spelling *spelt) {
    size_t allowed_until = 0;
    for (size_t start = 0; start < spelt->count; start++) {
        size_t ends[WORD_ACTIONS] = {[WORD_ALLOW] = allowed_until};
        find_words(list, use, spelt, start, ends);
        allowed_until = ends[WORD_ALLOW];
        if (ends[WORD_REFUSE] > allowed_until) {
            return false;
        }
        for (size_t i = start; ends[WORD_MASK] > allowed_until && i < ends[WORD_MASK]; i++) {
            spelt->characters[i].masked = true;
        }
    }
    return true;
}

static const char *mask(const spelling *spelt, const char *text, arena *pool) {
    buffer out = {0};
    buffer_append(&out, text, spelt->characters[0].written);
    for (const character *at = spelt->characters; at < spelt->characters + spelt->count; at++) {
        if (at->masked) {
            buffer_append_byte(&out, '*');
        } else {
            buffer_append(&out, text + at->written, at[1].written - at->written);
        }
    }
    const char *masked = arena_string(pool, buffer_text(&out));
    buffer_free(&out);
    return masked;
}

const char *word_list_screen(word_list list, word_use use, const char *text, arena *pool) {
    if (list.count == 0) {
        return text;
    }

    spelling spelt = spell(text);
    const char *screened = mark_words(list, use, &spelt) ? mask(&spelt, text, pool) : NULL;
    spelling_free(&spelt);
    return screened;
}
