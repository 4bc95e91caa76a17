/* fix print: a line of text with its variables filled in, every so many steps. */
#include "script/commands/commands.h"

#include "driver/run.h"
#include "formats/text_file.h"

#include <stdlib.h>

typedef struct {
    int64_t every;
    const char *text, *path, *title;
    bool append, screen;
} PrintSettings;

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
    TRY(base_status_prefix(script_substitute(session, print->text, &line), "fix %s: ", fix->id));
    if (print->screen) driver_log_printf(session->log, "%s\n", line);
    format_text_file_printf(&print->file, "%s\n", line);
    free(line);
    return format_text_file_flush(&print->file);
}

static Status setup(MdFix *fix, MdSystem *system) {
    return ((Print *)fix)->session->run->continues ? STATUS_OK : md_fix_sample_if_due(fix, system);
}

static void release(MdFix *fix) {
    Print *print = (Print *)fix;
    format_text_file_close(&print->file);
    free(print->text);
}

static const MdFixStyle print_style = {.syntax = {"print", .size = sizeof(Print)},
                                       .samples = true,
                                       .setup = setup,
                                       .end_of_step = write_line,
                                       .release = release};

static Status add_print(DriverSession *session, const char *id, const PrintSettings *settings) {
    TRY(script_require_box(session));
    Print *print = (Print *)md_fix_create(&print_style, id);
    print->fix.every = settings->every;
    print->session = session;
    print->text = base_format("%s", settings->text);
    print->screen = settings->screen;
    TRY(md_fixes_add(&session->simulation->fixes, &print->fix));
    TRY(format_text_file_open(&print->file, session->files, settings->path, FORMAT_FILE_FIX_PRINT,
                              settings->append));
    if (settings->title)
        format_text_file_printf(&print->file, "%s\n", settings->title);
    else
        format_text_file_printf(&print->file, "# Fix print output for fix %s\n", id);
    return format_text_file_flush(&print->file);
}

static Status take_option(ScriptWords *words, PrintSettings *settings) {
    enum { FILE_NAME, APPEND, SCREEN, TITLE };
    int keyword = 0;
    TRY(script_words_choice(words, "keyword", "file append screen title", &keyword));
    if (keyword == SCREEN) return script_words_yes_no(words, "screen", &settings->screen);
    if (keyword == TITLE) return script_words_text(words, "the title", &settings->title);
    settings->append = keyword == APPEND;
    return script_words_text(words, "the file", &settings->path);
}

Status script_command_fix_print(DriverSession *session, ScriptWords *words) {
    PrintSettings settings = {.screen = true};
    TRY(script_words_long(words, "the interval", 1, INT64_MAX, &settings.every));
    TRY(script_words_text(words, "the text", &settings.text));
    while (script_words_left(words)) TRY(take_option(words, &settings));
    TRY(script_check_output(session, words, FORMAT_FILE_FIX_PRINT, settings.path));
    TRY(script_words_end(words));
    return add_print(session, words->id, &settings);
}
