/* The states of fixes and the properties of atoms, which wait from read_restart until the script
 * defines their owners again. */
#include "base/memory.h"
#include "driver/log.h"
#include "formats/restart/restart.h"
#include "formats/restart/settings.h"

#include <stdlib.h>
#include <string.h>

struct FormatResumed {
    char *id, *style;
    double *state;
    int count;
    FormatResumed *next;
};

static void put_state(FormatRestartWords *words, const char *id, const char *style,
                      const double *state, int count) {
    format_restart_put_text(words, id);
    format_restart_put_text(words, style);
    format_restart_put_long(words, count);
    format_restart_put_doubles(words, state, count);
}

/* States that still wait are passed on, so that a file that is only read and written loses none. */
bool format_restart_put_fixes(FormatRestartWords *words, const DriverSession *session) {
    const int64_t before = words->count;
    for (MdFix *fix = session->simulation->fixes; fix; fix = fix->next) {
        int count = 0;
        const double *state = md_fix_state(fix, &count);
        if (count) put_state(words, fix->id, fix->style->syntax.name, state, count);
    }
    for (const FormatResumed *saved = session->resumed; saved; saved = saved->next)
        put_state(words, saved->id, saved->style, saved->state, saved->count);
    return words->count > before;
}

Status format_restart_take_fixes(FormatRestartWords *words, DriverSession *session) {
    FormatResumed **end = &session->resumed;
    while (*end) end = &(*end)->next;
    while (words->next < words->count && !words->spoilt) {
        FormatResumed *saved = BASE_NEW(FormatResumed, 1);
        saved->id = format_restart_take_text(words);
        saved->style = format_restart_take_text(words);
        saved->count = (int)format_restart_take_between(words, 1, words->count - words->next);
        saved->state = BASE_NEW(double, saved->count);
        format_restart_take_doubles(words, saved->state, saved->count);
        *end = saved;
        end = &saved->next;
    }
    return STATUS_OK;
}

static void remove_first(FormatResumed **list) {
    FormatResumed *saved = *list;
    *list = saved->next;
    free(saved->id);
    free(saved->style);
    free(saved->state);
    free(saved);
}

Status format_restart_resume_fix(DriverSession *session, MdFix *fix) {
    const char *id = fix->id;
    int count = 0;
    double *state = md_fix_state(fix, &count);
    FormatResumed **link = &session->resumed;
    while (*link &&
           (strcmp((*link)->id, id) != 0 || strcmp((*link)->style, fix->style->syntax.name) != 0))
        link = &(*link)->next;
    const FormatResumed *saved = *link;
    if (!saved) return STATUS_OK;
    if (saved->count != count)
        return base_fail(STATUS_BAD_INPUT,
                         "the restart file holds %d values for fix %s, which now has %d: give it "
                         "its old settings, or a new ID to start it afresh",
                         saved->count, id, count);
    memcpy(state, saved->state, (size_t)saved->count * sizeof(double));
    driver_log_printf(session->log, "Fix %s (%s) goes on from its state in the restart file\n", id,
                      saved->style);
    remove_first(link);
    return STATUS_OK;
}

bool format_restart_keeps(const MdProperty *property, const MdAtoms *atoms) {
    return property->name && property->atoms == atoms->total;
}

int64_t format_restart_property_columns(const MdAtoms *atoms) {
    int64_t columns = 0;
    for (const MdProperty *property = atoms->properties; property; property = property->next)
        if (format_restart_keeps(property, atoms)) columns += PORT_EXTENT(property->values, 1);
    return columns;
}

bool format_restart_put_properties(FormatRestartWords *words, const DriverSession *session) {
    const MdAtoms *atoms = &session->system->atoms;
    for (const MdProperty *property = atoms->properties; property; property = property->next) {
        if (!format_restart_keeps(property, atoms)) continue;
        format_restart_put_text(words, property->name);
        format_restart_put_long(words, PORT_EXTENT(property->values, 1));
    }
    return format_restart_property_columns(atoms) > 0;
}

Status format_restart_take_properties(FormatRestartWords *words, DriverSession *session) {
    MdSystem *system = session->system;
    while (words->next < words->count && !words->spoilt) {
        char *name = format_restart_take_text(words);
        const int columns = (int)format_restart_take_between(words, 1, FORMAT_RESTART_MAX_COLUMNS);
        MdProperty *property = NULL;
        Status status =
            md_atoms_add_property(&system->atoms, system->exec, name, columns, &property);
        free(name);
        TRY(status);
        property->unclaimed = true;
    }
    return STATUS_OK;
}

void format_restart_drop_unclaimed(DriverSession *session) {
    MdAtoms *atoms = &session->system->atoms;
    for (MdProperty *property = atoms->properties, *next; property; property = next) {
        next = property->next;
        if (!property->unclaimed) continue;
        driver_log_warn(session->log, "the restart file's state of %s is dropped: %s",
                        property->name,
                        property->atoms == atoms->total ? "nothing has that ID and style"
                                                        : "the number of atoms has changed");
        md_atoms_remove_property(atoms, property);
    }
    while (session->resumed) {
        driver_log_warn(
            session->log,
            "the restart file's state of fix %s (%s) is dropped: no fix has that ID and style",
            session->resumed->id, session->resumed->style);
        remove_first(&session->resumed);
    }
}

void format_resumed_destroy(FormatResumed *resumed) {
    while (resumed) remove_first(&resumed);
}
