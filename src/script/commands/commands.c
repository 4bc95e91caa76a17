/* What several commands share. */
#include "script/commands/commands.h"

#include "formats/gzip.h"
#include "md/math/random.h"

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

int script_take_type(ScriptWords *words, const DriverSession *session) {
    script_words_fail(words, script_require_box(session));
    const int type = script_take_int(words, "the atom type", 1, MD_MAX_TYPES),
              count = session->system->type_count;
    if (type > count)
        script_words_reject(words, "there is no atom type %d: the box has %d", type, count);
    return type - 1;
}

void script_take_units(ScriptWords *words, const DriverSession *session, double unit[3]) {
    const bool in_lattice_units = script_take_keyword(words, "the unit", "box lattice", NULL);
    for (int k = 0; k < 3; k++) unit[k] = in_lattice_units ? session->lattice.spacing[k] : 1;
}

int script_take_axis(ScriptWords *words) {
    return script_take_keyword(words, "the axis", "x y z", NULL);
}

ScriptNumber script_take_number(ScriptWords *words, const char *what) {
    if (strncmp(script_words_peek(words), "v_", 2) == 0)
        return (ScriptNumber){.variable = script_take_text(words, what) + 2};
    return (ScriptNumber){.number = script_take_double(words, what)};
}

Status script_number_assignment(DriverSession *session, ScriptNumber number, double unit,
                                MdGroup group, MdAtomColumn *column, MdAssignment *assignment) {
    *assignment = (MdAssignment){.number = number.number * unit};
    if (!number.variable) return STATUS_OK;
    driver_session_forget_values(session); /* the same command may have changed the atoms */
    if (!script_is_atom_variable(session, number.variable))
        return script_variable(session, number.variable, &assignment->number);
    column->group = group;
    column->user = ++session->script->assignments;
    TRY(script_atom_variable(session, number.variable, column));
    *assignment = (MdAssignment){.number = 1, .of_atoms = column->values};
    return STATUS_OK;
}

MdGradient script_take_gradient(ScriptWords *words, int component) {
    MdGradient gradient = {.component = component};
    for (int k = 0; k < 2; k++)
        gradient.value[k] = script_take_double(words, "a value of the ramp");
    gradient.axis = script_take_axis(words);
    for (int k = 0; k < 2; k++) gradient.at[k] = script_take_double(words, "an end of the ramp");
    if (gradient.at[0] == gradient.at[1])
        script_words_reject(words, "the two ends of the ramp must differ");
    return gradient;
}

void script_take_vector(ScriptWords *words, const char *what, double vector[3]) {
    for (int k = 0; k < 3; k++) vector[k] = script_take_double(words, what);
}

uint32_t script_take_seed(ScriptWords *words) {
    return (uint32_t)script_take_int(words, "the seed", 1, MD_PARK_MILLER_MODULUS - 1);
}

DriverSchedule script_take_schedule(ScriptWords *words, int64_t least) {
    enum { ROOM = DRIVER_SCHEDULE_NAME_BYTES };
    DriverSchedule schedule = {.evaluated_on = INT64_MAX};
    if (strncmp(script_words_peek(words), "v_", 2) != 0) {
        schedule.every = script_take_long(words, "the interval", least, INT64_MAX);
        return schedule;
    }
    const char *name = script_take_text(words, "the interval") + 2;
    if (!*name || snprintf(schedule.variable, ROOM, "%s", name) >= ROOM)
        script_words_reject(words, "the name after v_ must have 1 to %d characters", ROOM - 1);
    return schedule;
}

void script_check_output(ScriptWords *words, FormatFiles *files, FormatFileUse use,
                         const char *path) {
    if (path && !words->failure)
        script_words_blame(words, format_files_check_output(files, path, use));
}

const char *script_take_pattern(ScriptWords *words) {
    const char *pattern = script_take_text(words, "the file name");
    if (strchr(pattern, '%')) script_words_refuse(words, "a file for each rank ('%%' in a name)");
    return pattern;
}

const char *script_take_output(ScriptWords *words, FormatFiles *files, FormatFileUse use) {
    const char *pattern = script_take_pattern(words);
    script_check_output(words, files, use, pattern);
    return pattern;
}

bool script_ends_in_gz(ScriptWords *words, const char *path) {
    if (!format_gzip_is_named(path)) return false;
    script_words_blame(words, format_gzip_require(path));
    return true;
}

const char *script_take_run_output(ScriptWords *words, FormatFiles *files, FormatFileUse use) {
    const bool may_move = files->changes_folder && *script_words_peek(words) != '/';
    return may_move ? script_take_pattern(words) : script_take_output(words, files, use);
}
