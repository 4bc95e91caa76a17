/* print and echo. */
#include "script/commands/commands.h"

#include "formats/text_file.h"

#include <stdlib.h>
#include <string.h>

Status script_command_echo(DriverSession *session, ScriptWords *words) {
    const int targets = script_take_keyword(words, "the style", SCRIPT_ECHO_TARGETS, NULL);
    TRY(script_words_end(words));
    session->script->echo = targets;
    return STATUS_OK;
}

static Status write_line(FormatFiles *files, const char *path, bool append, const char *text) {
    FormatTextFile file;
    Status status = format_text_file_open(&file, files, path, FORMAT_FILE_PRINT, append);
    format_text_file_printf(&file, "%s\n", text);
    if (!status) status = format_text_file_flush(&file);
    format_text_file_close(&file);
    return status;
}

Status script_command_print(DriverSession *session, ScriptWords *words) {
    enum { NEW_FILE, APPEND, SCREEN };
    const char *text = script_take_text(words, "the text");
    const char *path = NULL;
    bool append = false, screen = true;
    while (script_words_left(words)) {
        const int keyword =
            script_take_keyword(words, "the keyword", "file append screen", "universe");
        TRY(base_status_prefix(script_words_check(words), "a text with blanks needs quotes; "));
        if (keyword == SCREEN) {
            screen = script_take_yes_no(words, "screen");
        } else {
            path = script_take_text(words, "the file");
            append = keyword == APPEND;
        }
    }
    TRY(script_words_check(words));

    char *plain = NULL;
    TRY(script_substitute(session, text, &plain));
    /* A text of several lines is checked as if its later lines were appended. */
    const FormatFileUse use =
        append || strchr(plain, '\n') ? FORMAT_FILE_PRINT_APPEND : FORMAT_FILE_PRINT;
    script_check_output(words, session->files, use, path);
    Status status = script_words_check(words);
    if (!status && !session->script->ahead) {
        if (screen) driver_log_printf(session->log, "%s\n", plain);
        if (path) status = write_line(session->files, path, append, plain);
        if (!status) status = driver_log_flush(session->log);
    }
    free(plain);
    return status;
}
