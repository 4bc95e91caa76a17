/* write_restart, read_restart, and the periodic files of `restart`. */
#include "script/commands/commands.h"

#include "driver/restart.h"
#include "driver/run.h"
#include "md/setup/distribute.h"

#include <stdlib.h>
#include <string.h>

static const char lacking[] = "fileper nfile";

static Status end_without_keywords(ScriptWords *words) {
    if (format_is_among(script_words_peek(words), lacking))
        script_words_refuse(words, "the keyword '%s'", script_words_peek(words));
    return script_words_end(words);
}

Status script_command_restart(DriverSession *session, ScriptWords *words) {
    const DriverSchedule schedule = script_take_schedule(words, 0);
    if (!schedule.every && !*schedule.variable) {
        TRY(script_words_end(words));
        driver_restart_stop(session);
        return STATUS_OK;
    }
    const char *names[2] = {script_take_run_output(words, session->files, FORMAT_FILE_SAVE), ""};
    const int count =
        script_words_left(words) && !format_is_among(script_words_peek(words), lacking) ? 2 : 1;
    if (count == 2) names[1] = script_take_run_output(words, session->files, FORMAT_FILE_SAVE);
    if (count == 2 && (strchr(names[0], '*') || strchr(names[1], '*')))
        script_words_refuse(words, "'*' in the names of two alternating files");
    TRY(end_without_keywords(words));

    return driver_restart_start(session, schedule, names, count);
}

Status script_command_write_restart(DriverSession *session, ScriptWords *words) {
    const char *pattern = script_take_output(words, session->files, FORMAT_FILE_SAVE);
    const bool wraps = !script_words_accept(words, "noinit");
    TRY(end_without_keywords(words));
    TRY(script_require_box(session));
    if (wraps) TRY(md_distribute_before_saving(session->system));
    session->run->saved |= wraps;
    return driver_restart_write(session, pattern, true);
}

Status script_command_read_restart(DriverSession *session, ScriptWords *words) {
    const char *pattern = script_take_pattern(words);
    TRY(script_words_check(words));
    /* Atoms are always wrapped into the box. */
    if (!script_words_accept(words, "remap")) script_words_accept(words, "noremap");
    char *located = format_files_locate(session->files, pattern), *path = NULL;
    Status status =
        format_step_name_find_latest(session->system->comm, located ? located : pattern, &path);
    free(located);
    TRY(status);
    format_files_add_input(session->files, path, FORMAT_FILE_STATE, words->looking_ahead);
    status = script_words_end(words);
    if (!status) status = script_require_no_box(session);
    if (!status) status = driver_restart_read(session, path);
    free(path);
    return status;
}
