/* print, echo and the option -echo. */
#include "base/input_guard.h"
#include "io/commands.h"
#include "io/log.h"
#include "io/script/state.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Each one's index is its IoLogTarget. */
static const char *const echo_targets[] = {"none", "screen", "log", "both", NULL};

Status io_script_set_echo(IoScript *script, const char *where) {
    IoWords words = {.count = 1, .word = (char **)&where};
    return io_words_choice(&words, "the echo style", echo_targets, &script->echo);
}

Status io_command_echo(IoSession *session, IoWords *words) {
    int targets = 0;
    TRY(io_words_choice(words, "the style", echo_targets, &targets));
    TRY(io_words_end(words));
    session->script->echo = targets;
    return STATUS_OK;
}

typedef struct {
    const char *path, *mode; /* of a file, if any */
    bool screen;
} Destination;

static Status read_destination(IoWords *words, Destination *to) {
    enum { NEW_FILE, APPEND, SCREEN };
    static const char *const keywords[] = {"file", "append", "screen", NULL};
    while (io_words_left(words)) {
        int keyword = 0;
        Status status = io_words_keyword(words, "the keyword", keywords, "universe", &keyword);
        TRY(base_status_prefix(status, "a text with blanks needs quotes; "));
        if (keyword == SCREEN) {
            TRY(io_words_yes_no(words, "screen", &to->screen));
        } else {
            TRY(io_words_text(words, "the file", &to->path));
            to->mode = keyword == APPEND ? "a" : "w";
        }
    }
    return STATUS_OK;
}

static Status write_line(const Destination *to, const char *text) {
    TRY(base_check_output(to->path));
    FILE *file = fopen(to->path, to->mode);
    bool written = file && fprintf(file, "%s\n", text) >= 0;
    if (file && fclose(file) == 0 && written) return STATUS_OK;
    return base_fail(STATUS_RUN_FAILED, "cannot write '%s': %s", to->path, strerror(errno));
}

static Status deliver(IoSession *session, const Destination *to, const char *text) {
    if (session->script->ahead) {
        if (to->path) session->script->would_have_written = true;
        return STATUS_OK;
    }
    if (to->screen) io_log_printf(session->log, "%s\n", text);
    if (to->path && comm_rank(session->system->comm) == 0) TRY(write_line(to, text));
    return io_log_flush(session->log);
}

Status io_command_print(IoSession *session, IoWords *words) {
    const char *text = NULL;
    Destination to = {.screen = true};
    TRY(io_words_text(words, "the text", &text));
    TRY(read_destination(words, &to));
    char *plain = NULL;
    TRY(io_script_substitute(session, text, &plain));
    Status status = deliver(session, &to, plain);
    free(plain);
    return status;
}
