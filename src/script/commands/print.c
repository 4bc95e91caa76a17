/* print and echo. */
#include "script/commands/commands.h"

#include "formats/text_file.h"

#include <stdlib.h>
#include <string.h>

Status script_command_echo(DriverSession *session, ScriptWords *words) {
    int targets = 0;
    TRY(script_words_choice(words, "the style", SCRIPT_ECHO_TARGETS, &targets));
    TRY(script_words_end(words));
    session->script->echo = targets;
    return STATUS_OK;
}

typedef struct {
    const char *path; /* of a file, if any */
    bool append, screen;
} Destination;

static Status read_destination(ScriptWords *words, Destination *to) {
    enum { NEW_FILE, APPEND, SCREEN };
    while (script_words_left(words)) {
        int keyword = 0;
        Status status =
            script_words_keyword(words, "the keyword", "file append screen", "universe", &keyword);
        TRY(base_status_prefix(status, "a text with blanks needs quotes; "));
        if (keyword == SCREEN) {
            TRY(script_words_yes_no(words, "screen", &to->screen));
        } else {
            TRY(script_words_text(words, "the file", &to->path));
            to->append = keyword == APPEND;
        }
    }
    return STATUS_OK;
}

static Status write_line(FormatFiles *files, const Destination *to, const char *text) {
    FormatTextFile file;
    Status status = format_text_file_open(&file, files, to->path, FORMAT_FILE_PRINT, to->append);
    format_text_file_printf(&file, "%s\n", text);
    if (!status) status = format_text_file_flush(&file);
    format_text_file_close(&file);
    return status;
}

static Status deliver(DriverSession *session, const Destination *to, const char *text) {
    if (to->screen) driver_log_printf(session->log, "%s\n", text);
    if (to->path) TRY(write_line(session->files, to, text));
    return driver_log_flush(session->log);
}

Status script_command_print(DriverSession *session, ScriptWords *words) {
    const char *text = NULL;
    Destination to = {.screen = true};
    TRY(script_words_text(words, "the text", &text));
    TRY(read_destination(words, &to));
    char *plain = NULL;
    TRY(script_substitute(session, text, &plain));
    /* To the register, a text of several lines is a first line and more appended. */
    const FormatFileUse use =
        to.append || strchr(plain, '\n') ? FORMAT_FILE_PRINT_APPEND : FORMAT_FILE_PRINT;
    Status status = script_check_output(session, words, use, to.path);
    if (!status && !session->script->ahead) status = deliver(session, &to, plain);
    free(plain);
    return status;
}
