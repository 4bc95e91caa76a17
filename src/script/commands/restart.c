/* write_restart, read_restart, and the periodic files of `restart`. */
#include "script/commands/commands.h"

#include "driver/restart.h"
#include "driver/run.h"

#include <stdlib.h>
#include <string.h>

static bool is_keyword(const char *word) {
    return strcmp(word, "fileper") == 0 || strcmp(word, "nfile") == 0;
}

static Status end_without_keywords(ScriptWords *words) {
    if (is_keyword(script_words_peek(words)))
        return script_words_refuse(words, "the keyword '%s'", script_words_peek(words));
    return script_words_end(words);
}

static Status take_names(DriverSession *session, ScriptWords *words, const char *names[2],
                         int *count) {
    TRY(script_take_output(session, words, FORMAT_FILE_SAVE, &names[0]));
    *count = script_words_left(words) && !is_keyword(script_words_peek(words)) ? 2 : 1;
    if (*count == 1) return STATUS_OK;
    TRY(script_take_output(session, words, FORMAT_FILE_SAVE, &names[1]));
    if (strchr(names[0], '*') || strchr(names[1], '*'))
        return script_words_refuse(words, "'*' in the names of two alternating files");
    return STATUS_OK;
}

Status script_command_restart(DriverSession *session, ScriptWords *words) {
    DriverSchedule schedule;
    TRY(script_take_schedule(words, 0, &schedule));
    if (!schedule.every && !*schedule.variable) {
        TRY(script_words_end(words));
        driver_restart_stop(session);
        return STATUS_OK;
    }
    const char *names[2] = {"", ""};
    int count = 0;
    TRY(take_names(session, words, names, &count));
    TRY(end_without_keywords(words));

    return driver_restart_start(session, schedule, names, count);
}

Status script_command_write_restart(DriverSession *session, ScriptWords *words) {
    const char *pattern = NULL;
    TRY(script_take_output(session, words, FORMAT_FILE_SAVE, &pattern));
    const bool wraps = !script_words_accept(words, "noinit");
    TRY(end_without_keywords(words));
    TRY(script_require_box(session));
    session->run->saved |= wraps;
    return driver_restart_write(session, pattern, true);
}

Status script_command_read_restart(DriverSession *session, ScriptWords *words) {
    const char *pattern = NULL;
    TRY(script_take_pattern(words, &pattern));
    /* Atoms are always wrapped into the box. */
    if (!script_words_accept(words, "remap")) script_words_accept(words, "noremap");
    char *path = NULL;
    TRY(format_step_name_find_latest(session->system->comm, pattern, &path));
    format_files_add_input(session->files, path, FORMAT_FILE_STATE, words->looking_ahead);
    Status status = script_words_end(words);
    if (!status) status = script_require_no_box(session);
    if (!status) status = driver_restart_read(session, path);
    free(path);
    return status;
}
