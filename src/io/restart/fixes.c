/* The states of fixes and the properties of atoms, which wait from read_restart until the script
 * defines their owners again. */
#include "base/memory.h"
#include "io/log.h"
#include "io/restart.h"
#include "io/restart/settings.h"

#include <stdlib.h>
#include <string.h>

struct IoResumed {
    char *id, *style;
    double *state;
    int count;
    IoResumed *next;
};

static void put_state(IoRestartWords *words, const char *id, const char *style, const double *state,
                      int count) {
    io_restart_put_text(words, id);
    io_restart_put_text(words, style);
    io_restart_put_long(words, count);
    io_restart_put_doubles(words, state, count);
}

/* States that still wait are passed on, so that a file that is only read and written loses none. */
bool io_restart_put_fixes(IoRestartWords *words, const IoSession *session) {
    const int64_t before = words->count;
    for (MdFix *fix = session->simulation->fixes; fix; fix = fix->next) {
        int count = 0;
        const double *state = md_fix_state(fix, &count);
        if (count) put_state(words, fix->id, fix->style->syntax.name, state, count);
    }
    for (const IoResumed *saved = session->resumed; saved; saved = saved->next)
        put_state(words, saved->id, saved->style, saved->state, saved->count);
    return words->count > before;
}

Status io_restart_take_fixes(IoRestartWords *words, IoSession *session) {
    IoResumed **end = &session->resumed;
    while (*end) end = &(*end)->next;
    while (words->next < words->count && !words->spoilt) {
        IoResumed *saved = BASE_NEW(IoResumed, 1);
        saved->id = io_restart_take_text(words);
        saved->style = io_restart_take_text(words);
        saved->count = (int)io_restart_take_between(words, 1, words->count - words->next);
        saved->state = BASE_NEW(double, saved->count);
        io_restart_take_doubles(words, saved->state, saved->count);
        *end = saved;
        end = &saved->next;
    }
    return STATUS_OK;
}

static void remove_first(IoResumed **list) {
    IoResumed *saved = *list;
    *list = saved->next;
    free(saved->id);
    free(saved->style);
    free(saved->state);
    free(saved);
}

Status io_restart_resume_fix(IoSession *session, MdFix *fix) {
    const char *id = fix->id;
    int count = 0;
    double *state = md_fix_state(fix, &count);
    IoResumed **link = &session->resumed;
    while (*link &&
           (strcmp((*link)->id, id) != 0 || strcmp((*link)->style, fix->style->syntax.name) != 0))
        link = &(*link)->next;
    const IoResumed *saved = *link;
    if (!saved) return STATUS_OK;
    if (saved->count != count)
        return base_fail(STATUS_BAD_INPUT,
                         "the restart file holds %d values for fix %s, which now has %d: give it "
                         "its old settings, or a new ID to start it afresh",
                         saved->count, id, count);
    memcpy(state, saved->state, (size_t)saved->count * sizeof(double));
    io_log_printf(session->log, "Fix %s (%s) goes on from its state in the restart file\n", id,
                  saved->style);
    remove_first(link);
    return STATUS_OK;
}

bool io_restart_keeps(const MdProperty *property, const MdAtoms *atoms) {
    return property->name && property->atoms == atoms->total;
}

int64_t io_restart_property_columns(const MdAtoms *atoms) {
    int64_t columns = 0;
    for (const MdProperty *property = atoms->properties; property; property = property->next)
        if (io_restart_keeps(property, atoms)) columns += PORT_EXTENT(property->values, 1);
    return columns;
}

bool io_restart_put_properties(IoRestartWords *words, const IoSession *session) {
    const MdAtoms *atoms = &session->system->atoms;
    for (const MdProperty *property = atoms->properties; property; property = property->next) {
        if (!io_restart_keeps(property, atoms)) continue;
        io_restart_put_text(words, property->name);
        io_restart_put_long(words, PORT_EXTENT(property->values, 1));
    }
    return io_restart_property_columns(atoms) > 0;
}

Status io_restart_take_properties(IoRestartWords *words, IoSession *session) {
    MdSystem *system = session->system;
    while (words->next < words->count && !words->spoilt) {
        char *name = io_restart_take_text(words);
        const int columns = (int)io_restart_take_between(words, 1, IO_RESTART_MAX_COLUMNS);
        MdProperty *property = NULL;
        Status status =
            md_atoms_add_property(&system->atoms, system->exec, name, columns, &property);
        free(name);
        TRY(status);
        property->unclaimed = true;
    }
    return STATUS_OK;
}

void io_restart_drop_unclaimed(IoSession *session) {
    MdAtoms *atoms = &session->system->atoms;
    for (MdProperty *property = atoms->properties, *next; property; property = next) {
        next = property->next;
        if (!property->unclaimed) continue;
        io_log_warn(session->log, "the restart file's state of %s is dropped: %s", property->name,
                    property->atoms == atoms->total ? "nothing has that ID and style"
                                                    : "the number of atoms has changed");
        md_atoms_remove_property(atoms, property);
    }
    while (session->resumed) {
        io_log_warn(
            session->log,
            "the restart file's state of fix %s (%s) is dropped: no fix has that ID and style",
            session->resumed->id, session->resumed->style);
        remove_first(&session->resumed);
    }
}

void io_resumed_destroy(IoResumed *resumed) {
    while (resumed) remove_first(&resumed);
}
