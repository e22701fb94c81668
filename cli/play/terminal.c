#include "cli/play/terminal.h"

#include <errno.h>
#include <histedit.h>
#include <langinfo.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wchar.h>

#include "base/memory.h"
#include "base/text.h"
#include "cli/console.h"

enum {
    WAIT_MS_MAX = 200,
    HISTORY_LINES = 200,
    LINE_BYTES_MAX = 8192,
    SHOWN_BYTES_KEPT = 64 << 10,
    USUAL_COLUMNS = 80,
};

static const int watched_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGWINCH, SIGCONT};

struct play_terminal {
    uv_loop_t *loop;
    play_terminal_hooks hooks;
    uv_signal_t signals[COUNT_OF(watched_signals)];
    size_t signals_open;
    bool stopped;

    styled_text output;
    buffer shown;
    buffer line;

    // With a terminal only.
    EditLine *editor;
    History *history;
    bool editing;
    buffer prompt; // As it is on the screen.
};

static play_terminal *terminal_of(EditLine *editor) {
    void *terminal = NULL;
    el_get(editor, EL_CLIENTDATA, &terminal);
    return terminal;
}

size_t play_terminal_columns(const play_terminal *terminal) {
    struct winsize size = {0};
    bool known = terminal->editor != NULL && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0;
    return known && size.ws_col > 0 ? size.ws_col : USUAL_COLUMNS;
}

// Leaves the cursor where the prompt began, which may be some rows up.
static void erase_line(play_terminal *terminal) {
    const LineInfo *line = el_line(terminal->editor);
    char *typed = memory_copy(line->buffer, (size_t)(line->cursor - line->buffer));
    size_t width = text_width(buffer_text(&terminal->prompt)) + text_width(typed);
    free(typed);

    for (size_t row = 0; row < width / play_terminal_columns(terminal); row++) {
        (void)fputs("\033[A", stdout);
    }
    (void)fputs("\r\033[J", stdout);
}

static void print_output(play_terminal *terminal) {
    buffer *bytes = &terminal->output.bytes;
    buffer_append(&terminal->shown, bytes->data, bytes->length);
    if (terminal->shown.length > SHOWN_BYTES_KEPT) {
        buffer_consume(&terminal->shown, terminal->shown.length - SHOWN_BYTES_KEPT);
    }

    buffer wrapped = {0};
    styled_wrap(&wrapped, buffer_text(bytes),
                terminal->editor != NULL ? play_terminal_columns(terminal) : SIZE_MAX);
    if (fputs(buffer_text(&wrapped), stdout) == EOF || fflush(stdout) == EOF) {
        terminal->stopped = true;
    }
    buffer_free(&wrapped);
    bytes->length = 0;
}

static buffer make_prompt(const play_terminal *terminal) {
    styled_text prompt = {0};
    terminal->hooks.write_prompt(terminal->hooks.context, &prompt);
    buffer_text(&prompt.bytes);
    return prompt.bytes;
}

static void refresh(play_terminal *terminal) {
    if (!terminal->editing) {
        print_output(terminal);
        return;
    }

    buffer prompt = make_prompt(terminal);
    bool changed = terminal->output.bytes.length > 0 ||
                   !text_equal(prompt.data, buffer_text(&terminal->prompt));
    if (changed) {
        erase_line(terminal);
        print_output(terminal);
    }
    buffer_free(&terminal->prompt);
    terminal->prompt = prompt;
    if (changed) {
        el_set(terminal->editor, EL_REFRESH);
    }
}

// Standard input is polled beside the loop and not in it: libuv would make it non-blocking, and
// with it the output that shares the terminal. Returns whether input is ready.
static bool turn_loop(play_terminal *terminal, bool for_input, int64_t limit_ms) {
    refresh(terminal);
    uv_update_time(terminal->loop);

    int64_t due_ms = uv_backend_timeout(terminal->loop);
    limit_ms = limit_ms < WAIT_MS_MAX ? limit_ms : WAIT_MS_MAX;
    struct pollfd watched[] = {
        {.fd = for_input ? STDIN_FILENO : -1, .events = POLLIN},
        {.fd = uv_backend_fd(terminal->loop), .events = POLLIN},
    };
    poll(watched, COUNT_OF(watched), (int)(due_ms >= 0 && due_ms < limit_ms ? due_ms : limit_ms));

    uv_run(terminal->loop, UV_RUN_NOWAIT);
    return watched[0].revents != 0;
}

void play_terminal_wait(play_terminal *terminal) {
    turn_loop(terminal, false, WAIT_MS_MAX);
}

// One at a time, so that nothing lies in a buffer where poll cannot see it.
static bool read_byte(play_terminal *terminal, char *byte) {
    while (!terminal->stopped) {
        if (!turn_loop(terminal, true, WAIT_MS_MAX)) {
            continue;
        }
        ssize_t count = read(STDIN_FILENO, byte, 1);
        if (count >= 0 || (errno != EINTR && errno != EAGAIN)) {
            return count == 1;
        }
    }
    return false;
}

static int read_character(EditLine *editor, wchar_t *character) {
    play_terminal *terminal = terminal_of(editor);
    mbstate_t state = {0};
    char byte = 0;

    terminal->editing = true;
    while (read_byte(terminal, &byte)) {
        size_t result = mbrtowc(character, &byte, 1, &state);
        if (result == (size_t)-1) {
            state = (mbstate_t){0};
        } else if (result != (size_t)-2) {
            return 1;
        }
    }
    terminal->stopped = true;
    return 0;
}

static bool read_plain_line(play_terminal *terminal) {
    char byte = 0;
    while (read_byte(terminal, &byte)) {
        if (byte == '\n') {
            return true;
        }
        if (terminal->line.length < LINE_BYTES_MAX) {
            buffer_append_byte(&terminal->line, byte);
        }
    }
    return terminal->line.length > 0 && !terminal->stopped;
}

static bool read_edited_line(play_terminal *terminal) {
    refresh(terminal);
    buffer_free(&terminal->prompt);
    terminal->prompt = make_prompt(terminal);

    int count = 0;
    const char *line = el_gets(terminal->editor, &count);
    terminal->editing = false;
    if (line == NULL || terminal->stopped) {
        erase_line(terminal);
        return false;
    }

    buffer_append(&terminal->line, line, strcspn(line, "\n"));
    if (terminal->line.length > 0) {
        HistEvent event;
        history(terminal->history, &event, H_ENTER, buffer_text(&terminal->line));
    }
    return true;
}

char *play_terminal_read_line(play_terminal *terminal) {
    terminal->line.length = 0;
    bool read = terminal->editor != NULL ? read_edited_line(terminal) : read_plain_line(terminal);
    buffer_text(&terminal->line);
    return read ? terminal->line.data : NULL;
}

bool play_terminal_pause(play_terminal *terminal, int64_t milliseconds) {
    uv_update_time(terminal->loop);
    int64_t end_ms = (int64_t)uv_now(terminal->loop) + milliseconds;

    for (int64_t left_ms = milliseconds; left_ms > 0 && !terminal->stopped;
         left_ms = end_ms - (int64_t)uv_now(terminal->loop)) {
        if (turn_loop(terminal, terminal->editor != NULL, left_ms)) {
            return false;
        }
    }
    return !terminal->stopped;
}

bool play_terminal_take_shown(play_terminal *terminal, const char *text) {
    refresh(terminal);
    const char *found = strstr(buffer_text(&terminal->shown), text);
    if (found != NULL) {
        buffer_consume(&terminal->shown, (size_t)(found - terminal->shown.data) + strlen(text));
    }
    return found != NULL;
}

// Returns what all the words that begin with `start` have in common, and lists them in `listing`.
static char *common_beginning(slice words, const char *start, styled_text *listing, size_t *count) {
    char *common = NULL;

    for (const char *word = words.data; word < words.data + words.length;
         word += strlen(word) + 1) {
        if (strncasecmp(word, start, strlen(start)) != 0 || text_has_controls(word)) {
            continue;
        }
        common = common != NULL ? common : memory_string(word);
        size_t shared = 0;
        while (common[shared] != '\0' && strncasecmp(common, word, shared + 1) == 0) {
            shared++;
        }
        text_copy(common, shared + 1, word);
        styled_write(listing, STYLE_FAINT, "%s  ", word);
        (*count)++;
    }
    return common;
}

static unsigned char complete(EditLine *editor, int key) {
    (void)key;
    play_terminal *terminal = terminal_of(editor);
    const LineInfo *line = el_line(editor);
    char *before = memory_copy(line->buffer, (size_t)(line->cursor - line->buffer));
    char *gap = strrchr(before, ' ');
    char *start = memory_string(gap != NULL ? gap + 1 : before);
    *(gap != NULL ? gap : before) = '\0';

    buffer words = {0};
    buffer_text(&words);
    terminal->hooks.list_words(terminal->hooks.context, before, &words);

    size_t count = 0;
    size_t written = terminal->output.bytes.length;
    char *common = common_beginning(buffer_slice(&words), start, &terminal->output, &count);
    bool advances = common != NULL && (count == 1 || strlen(common) > strlen(start));
    if (advances || count == 0) {
        terminal->output.bytes.length = written;
        terminal->output.column = 0;
    } else {
        styled_end_line(&terminal->output);
    }
    if (advances) {
        el_deletestr(editor, (int)text_length(start));
        el_insertstr(editor, common);
        el_insertstr(editor, count == 1 ? " " : "");
    }

    buffer_free(&words);
    free(common);
    free(start);
    free(before);
    return CC_REFRESH;
}

static char *prompt_of(EditLine *editor) {
    return terminal_of(editor)->prompt.data;
}

static void open_editor(play_terminal *terminal) {
    // Names and chat are UTF-8 whatever the locale says.
    if (setlocale(LC_CTYPE, "") == NULL || !text_equal(nl_langinfo(CODESET), "UTF-8")) {
        (void)setlocale(LC_CTYPE, "C.UTF-8");
    }

    terminal->editor = el_init("turnstone", stdin, stdout, stderr);
    terminal->history = history_init();
    if (terminal->editor == NULL || terminal->history == NULL) {
        abort();
    }

    HistEvent event;
    history(terminal->history, &event, H_SETSIZE, HISTORY_LINES);
    history(terminal->history, &event, H_SETUNIQUE, 1);

    EditLine *editor = terminal->editor;
    el_set(editor, EL_CLIENTDATA, terminal);
    el_set(editor, EL_EDITOR, "emacs");
    el_set(editor, EL_HIST, history, terminal->history);
    el_set(editor, EL_PROMPT, prompt_of);
    el_set(editor, EL_GETCFN, read_character);
    el_wset(editor, EL_ADDFN, L"complete", L"Complete a word", complete); // el_set would leak.
    el_set(editor, EL_BIND, "^I", "complete", NULL);
    el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    el_set(editor, EL_BIND, "\033[3~", "ed-delete-next-char", NULL);
}

static void on_signal(uv_signal_t *handle, int number) {
    play_terminal *terminal = handle->data;

    if (number == SIGWINCH && terminal->editor != NULL) {
        el_resize(terminal->editor);
    } else if (number == SIGCONT && terminal->editing) {
        // The shell has had the terminal meanwhile.
        el_set(terminal->editor, EL_PREP_TERM, 0);
        el_set(terminal->editor, EL_PREP_TERM, 1);
        el_set(terminal->editor, EL_REFRESH);
    } else if (number != SIGWINCH && number != SIGCONT) {
        terminal->stopped = true;
    }
}

play_terminal *play_terminal_open(uv_loop_t *loop, play_terminal_hooks hooks) {
    play_terminal *terminal = memory_new(1, sizeof *terminal);
    terminal->loop = loop;
    terminal->hooks = hooks;
    terminal->output.colour = cli_wants_colour();

    const char *kind = getenv("TERM");
    if (isatty(STDIN_FILENO) == 1 && isatty(STDOUT_FILENO) == 1 && kind != NULL &&
        !text_equal(kind, "dumb")) {
        open_editor(terminal);
    }

    for (size_t i = 0; i < COUNT_OF(watched_signals); i++) {
        uv_signal_init(loop, &terminal->signals[i]);
        terminal->signals[i].data = terminal;
        uv_signal_start(&terminal->signals[i], on_signal, watched_signals[i]);
    }
    terminal->signals_open = COUNT_OF(watched_signals);
    return terminal;
}

static void on_signal_closed(uv_handle_t *handle) {
    play_terminal *terminal = handle->data;
    if (--terminal->signals_open == 0) {
        free(terminal);
    }
}

void play_terminal_close(play_terminal *terminal) {
    refresh(terminal);
    if (terminal->editor != NULL) {
        el_end(terminal->editor);
        history_end(terminal->history);
    }

    buffer_free(&terminal->output.bytes);
    buffer_free(&terminal->shown);
    buffer_free(&terminal->line);
    buffer_free(&terminal->prompt);
    for (size_t i = 0; i < COUNT_OF(watched_signals); i++) {
        uv_close((uv_handle_t *)&terminal->signals[i], on_signal_closed);
    }
}

styled_text *play_terminal_output(play_terminal *terminal) {
    return &terminal->output;
}

bool play_terminal_is_interactive(const play_terminal *terminal) {
    return terminal->editor != NULL;
}

void play_terminal_stop(play_terminal *terminal) {
    terminal->stopped = true;
}

bool play_terminal_is_stopped(const play_terminal *terminal) {
    return terminal->stopped;
}
