/* fix print: a line of text with its variables filled in, every so many steps. */
#include "script/commands/commands.h"

#include "driver/run.h"
#include "formats/text_file.h"

#include <stdlib.h>

typedef struct {
    MdFix fix;
    DriverSession *session;
    char *text;
    bool screen;
    FormatTextFile file;
} Print;

static Status write_line(MdFix *fix, MdSystem *system) {
    (void)system;
    Print *print = (Print *)fix;
    DriverSession *session = print->session;
    char *line = NULL;
    driver_session_clear_needs(session);
    TRY(base_status_prefix(script_substitute(session, print->text, &line), "fix %s: ", fix->id));
    driver_session_note_needs(session, fix);
    if (print->screen) driver_log_printf(session->log, "%s\n", line);
    format_text_file_printf(&print->file, "%s\n", line);
    free(line);
    return format_text_file_flush(&print->file);
}

static Status setup(MdFix *fix, MdSystem *system) {
    return ((Print *)fix)->session->run->continues ? STATUS_OK : md_fix_sample_if_due(fix, system);
}

static void release(MdFix *fix, MdSystem *system) {
    (void)system;
    Print *print = (Print *)fix;
    format_text_file_close(&print->file);
    free(print->text);
}

static const MdFixStyle print_style = {.syntax = {"print", .size = sizeof(Print)},
                                       .samples = true,
                                       .setup = setup,
                                       .end_of_step = write_line,
                                       .release = release};

Status script_command_fix_print(DriverSession *session, ScriptWords *words) {
    enum { FILE_NAME, APPEND, SCREEN, TITLE };
    const int64_t every = script_take_long(words, "the interval", 1, INT64_MAX);
    const char *text = script_take_text(words, "the text"), *path = NULL, *title = NULL;
    bool append = false, screen = true;
    while (script_words_left(words)) {
        const int keyword = script_take_keyword(words, "keyword", "file append screen title", NULL);
        if (keyword == SCREEN) screen = script_take_yes_no(words, "screen");
        if (keyword == TITLE) title = script_take_text(words, "the title");
        if (keyword == FILE_NAME || keyword == APPEND) {
            append = keyword == APPEND;
            path = script_take_text(words, "the file");
        }
    }
    script_check_output(words, session->files, FORMAT_FILE_FIX_PRINT, path);
    TRY(script_words_end(words));

    TRY(script_require_box(session));
    Print *print = (Print *)md_fix_create(&print_style, words->id);
    print->fix.every = every;
    print->session = session;
    print->text = base_format("%s", text);
    print->screen = screen;
    TRY(md_simulation_add_fix(session->simulation, &print->fix));
    TRY(format_text_file_open(&print->file, session->files, path, FORMAT_FILE_FIX_PRINT, append));
    if (title)
        format_text_file_printf(&print->file, "%s\n", title);
    else
        format_text_file_printf(&print->file, "# Fix print output for fix %s\n", words->id);
    return format_text_file_flush(&print->file);
}
