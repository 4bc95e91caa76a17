/* print, echo and the option -echo. */
#include "io/analysis/text_file.h"
#include "io/commands.h"
#include "io/log.h"
#include "io/script/state.h"
#include "io/step_name.h"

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
    const char *path; /* of a file, if any */
    bool append, screen;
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
            to->append = keyword == APPEND;
        }
    }
    return STATUS_OK;
}

static Status write_line(IoFiles *files, const Destination *to, const char *text) {
    IoTextFile file;
    Status status = io_text_file_open(&file, files, to->path, IO_FILE_PRINT, to->append);
    io_text_file_printf(&file, "%s\n", text);
    if (!status) status = io_text_file_flush(&file);
    io_text_file_close(&file);
    return status;
}

static Status deliver(IoSession *session, const Destination *to, const char *text) {
    if (to->screen) io_log_printf(session->log, "%s\n", text);
    if (to->path) TRY(write_line(session->files, to, text));
    return io_log_flush(session->log);
}

Status io_command_print(IoSession *session, IoWords *words) {
    const char *text = NULL;
    Destination to = {.screen = true};
    TRY(io_words_text(words, "the text", &text));
    TRY(read_destination(words, &to));
    char *plain = NULL;
    TRY(io_script_substitute(session, text, &plain));
    /* To the register, a text of several lines is a first line and more appended. */
    const IoFileUse use = to.append || strchr(plain, '\n') ? IO_FILE_PRINT_APPEND : IO_FILE_PRINT;
    Status status = io_words_check_output(words, session->files, use, to.path);
    if (!status && !session->script->ahead) status = deliver(session, &to, plain);
    free(plain);
    return status;
}
