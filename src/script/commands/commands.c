/* What several commands share. */
#include "script/commands/commands.h"

#include <string.h>

Status script_require_box(const DriverSession *session) {
    if (session->system->type_count > 0) return STATUS_OK;
    return BAD_INPUT("there is no box yet; first use create_box, read_data or read_restart");
}

Status script_require_no_box(const DriverSession *session) {
    if (session->system->type_count == 0) return STATUS_OK;
    return BAD_INPUT("there is a box already; 'clear' starts afresh");
}

Status script_end_before_box(const DriverSession *session, ScriptWords *words) {
    TRY(script_words_end(words));
    if (!session->system->type_count) return STATUS_OK;
    return BAD_INPUT("this command must come before the box is defined");
}

Status script_take_type(const DriverSession *session, ScriptWords *words, int *type) {
    TRY(script_require_box(session));
    TRY(script_words_int(words, "the atom type", 1, MD_MAX_TYPES, type));
    if (*type > session->system->type_count)
        return BAD_INPUT("there is no atom type %d: the box has %d", *type,
                         session->system->type_count);
    --*type;
    return STATUS_OK;
}

Status script_take_units(const DriverSession *session, ScriptWords *words, double unit[3]) {
    int in_lattice_units = 0;
    TRY(script_words_choice(words, "the unit", "box lattice", &in_lattice_units));
    for (int k = 0; k < 3; k++) unit[k] = in_lattice_units ? session->lattice.spacing[k] : 1;
    return STATUS_OK;
}

Status script_take_schedule(ScriptWords *words, int64_t least, DriverSchedule *schedule) {
    *schedule = (DriverSchedule){.asked_at = INT64_MAX};
    if (!script_words_left(words) || strncmp(script_words_peek(words), "v_", 2) != 0)
        return script_words_long(words, "the interval", least, INT64_MAX, &schedule->every);
    const char *name = words->word[words->next++] + 2;
    if (*name && snprintf(schedule->variable, DRIVER_SCHEDULE_NAME_BYTES, "%s", name) <
                     DRIVER_SCHEDULE_NAME_BYTES)
        return STATUS_OK;
    return BAD_INPUT("the name after v_ must have 1 to %d characters",
                     DRIVER_SCHEDULE_NAME_BYTES - 1);
}

Status script_take_pattern(ScriptWords *words, const char **pattern) {
    TRY(script_words_text(words, "the file name", pattern));
    if (strchr(*pattern, '%'))
        return script_words_refuse(words, "a file for each rank ('%%' in a name)");
    return STATUS_OK;
}

Status script_check_output(const DriverSession *session, ScriptWords *words, FormatFileUse use,
                           const char *path) {
    Status status = path ? format_files_check_output(session->files, path, use) : STATUS_OK;
    if (status) words->at_fault = true;
    return status;
}

Status script_take_output(const DriverSession *session, ScriptWords *words, FormatFileUse use,
                          const char **pattern) {
    TRY(script_take_pattern(words, pattern));
    return script_check_output(session, words, use, *pattern);
}
